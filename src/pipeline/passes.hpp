#pragma once

#include <functional>
#include <map>
#include <string_view>

#include "layout/layout.hpp"
#include "model/summary.hpp"
#include "rules/judge.hpp"
#include "util/spool.hpp"

// A verdict can depend on later samples, so a check goes over them three times, and only the first reads the dataset.
namespace datavet {

/// Is told the step, the samples that it has done, and which share of the step they are.
using ProgressListener = std::function<void(std::string_view step, std::uint64_t samples, double share)>;

/// Is told, in input order, what the judging pass decides. Either may be left empty.
struct VerdictListener {
  std::function<void(const Finding&)> of_dataset;
  std::function<void(const Sample&, const Verdict&)> of_sample;
};

/// What examinations other than the rules have found.
struct Extras {
  Findings of_dataset;
  std::map<std::uint64_t, Findings> of_samples;  ///< By the sample's index.
  std::vector<Section> sections;
};

/// Reads every sample and probes its images, into the spool in input order.
Timings observe(Layout& layout, const Settings& settings, Spool& spool, const ProgressListener& progress);

/// The rules that go unchecked because pictures are not decoded; none unless the settings say --fast.
std::vector<std::string> rules_left_out(const Profile& profile, const Settings& settings);

/// `only`, unless it is empty, says for each sample whether it counts.
Survey survey(const Spool& spool, const Dataset& dataset, const Settings& settings, const ProgressListener& progress,
              const std::vector<bool>& only = {});

/// For each sample, whether the rules keep it.
std::vector<bool> kept_samples(const Spool& spool, const Context& context);

/// Judges the dataset and each sample, and writes all the results but the summary into `folder`.
Summary judge_all(const Spool& spool, const Layout& layout, const Context& context, const Extras& extras,
                  const std::string& folder, const ProgressListener& progress, const VerdictListener& listener);

}  // namespace datavet
