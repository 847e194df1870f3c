#pragma once

#include "model/dataset.hpp"
#include "model/duplicates.hpp"
#include "model/sample.hpp"
#include "rules/survey.hpp"
#include "settings/settings.hpp"

namespace datavet {

/// All that a rule may know besides the sample.
struct Context {
  const Dataset& dataset;
  const Settings& settings;
  const Survey& survey;
  /// Null while the copies to keep are being chosen, which depends on what the other rules keep.
  const Duplicates* duplicates = nullptr;
};

/// Everything that the rules see in a sample, whatever the profile makes of it. Takes the reader's findings from it.
Findings examine(const Context& context, Sample& sample);

/// The same for the dataset as a whole.
Findings examine_dataset(const Context& context);

/// What leaving out the quarantined samples would itself break, given a survey of the others. Clears `is_fit` if that
/// keeps the cleaned result from being trained on.
Findings examine_kept(const Context& context, const Survey& kept, bool& is_fit);

/// The findings for an image on disk that no sample uses.
Findings examine_unlisted(std::string_view path);

/// The rules that report each copy of a picture but the one to keep.
std::vector<const Rule*> rules_for_copies();

/// What the profile makes of a sample's findings.
Verdict judge(const Profile& profile, const Sample& sample, Findings findings);

}  // namespace datavet
