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

struct ImageTools;

/// Is told the step, the samples that it has done, and which share of the step they are.
using ProgressListener = std::function<void(std::string_view step, std::uint64_t samples, double share)>;

/// Is told, in input order, what the judging pass decides. Each may be left empty.
struct VerdictListener {
  std::function<void(const Finding&)> of_dataset;
  std::function<void(const Sample&, const Verdict&)> of_sample;
  /// Of each finding that is written to findings.jsonl, with its sample if it has one.
  std::function<void(const Finding&, const Sample*)> of_reported;
};

/// What examinations other than the rules have found.
struct Extras {
  Findings of_dataset;
  std::map<std::uint64_t, Findings> of_samples;  ///< By the sample's index.
  std::vector<Section> sections;
  /// If set, it is given the findings of every sample in input order, and those of the dataset with no sample. The ones
  /// that it removes still decide what is quarantined, but are not reported and do not fail the gate.
  std::function<void(const Sample*, Findings&)> excuse;
  /// If set, it is called after the last of them.
  std::function<void(Summary&)> conclude;
};

/// Reads every sample and probes its images, into the spool in input order.
Timings observe(Layout& layout, const Settings& settings, ImageTools& tools, Spool& spool,
                const ProgressListener& progress);

/// The rules that go unchecked because pictures are not decoded; none unless the settings say --fast.
std::vector<std::string> rules_left_out(const Profile& profile, const Settings& settings);

/// `counts` is asked about each sample, in input order.
Survey survey(const Spool& spool, const Dataset& dataset, const Settings& settings, const ProgressListener& progress,
              const std::function<bool(const Sample&)>& counts);

/// Those of the `wanted` samples that the rules keep.
std::vector<bool> kept_samples(const Spool& spool, const Context& context, const std::vector<bool>& wanted);

/// Judges the dataset and each sample, and writes all the results but the summary into `folder`.
Summary judge_all(const Spool& spool, const Layout& layout, const Context& context, const Extras& extras,
                  const std::string& folder, const ProgressListener& progress, const VerdictListener& listener);

}  // namespace datavet
