#include "pipeline/analyse.hpp"

#include "duplicates/finder.hpp"

namespace datavet {
namespace {

void add_samples(Survey& survey, const Batch& batch, const Layout& layout) {
  for (const Sample& sample : batch.samples) survey.add(sample, layout);
}

Survey survey_of(const Batch& batch, const Layout& layout) {
  Survey survey;
  add_samples(survey, batch, layout);
  return survey;
}

/// A survey counts only a limited number of distinct values. Near that limit the order of the samples matters, so they
/// are added one by one.
void merge_survey(Survey& whole, const Survey& of_batch, const Batch& batch, const Layout& layout) {
  if (whole.has_room_for(of_batch)) {
    whole.merge(of_batch);
  } else {
    add_samples(whole, batch, layout);
  }
}

}  // namespace

Analysis analyse(Check& check, const SampleStore& samples, const std::string& folder, const Progress& progress) {
  const Layout& layout = *check.layout;
  Analysis analysis;
  DuplicateFinder finder(folder, layout.dataset.classes, layout.has_conversations());
  const auto survey_batch = [&](const Batch& batch) { return survey_of(batch, layout); };
  samples.replay(check.settings.jobs, survey_batch, [&](const Batch& batch, const Survey& of_batch) {
    merge_survey(analysis.survey, of_batch, batch, layout);
    for (const Sample& sample : batch.samples) finder.add(sample, layout.collection_of(sample));
    progress("Surveying", analysis.survey.samples, batch.progress);
  });
  analysis.survey.finish(layout.dataset, layout, check.settings);
  check.timings.surveying = check.watch.lap();

  progress("Comparing", analysis.survey.samples, 0);
  analysis.duplicates = finder.finish();
  check.timings.comparing = check.watch.lap();
  return analysis;
}

Duplicates find_duplicates(const Check& check, const SampleStore& samples, const std::vector<AlteredCopy>& altered,
                           const std::string& folder) {
  const Layout& layout = *check.layout;
  DuplicateFinder finder(folder, layout.dataset.classes, layout.has_conversations());
  samples.for_each(check.settings.jobs,
                   [&](const Sample& sample) { finder.add(sample, layout.collection_of(sample)); });
  return finder.finish(altered);
}

Survey survey_some(const Check& check, const SampleStore& samples, const std::vector<bool>& wanted,
                   const Progress& progress) {
  const Layout& layout = *check.layout;
  Survey survey;
  const auto survey_batch = [&](Batch& batch) {
    std::erase_if(batch.samples, [&](const Sample& sample) { return !wanted[sample.index]; });
    return survey_of(batch, layout);
  };
  samples.replay_some(wanted, check.settings.jobs, survey_batch, [&](const Batch& batch, const Survey& of_batch) {
    merge_survey(survey, of_batch, batch, layout);
    progress("Surveying", survey.samples, batch.progress);
  });
  survey.finish(layout.dataset, layout, check.settings);
  return survey;
}

}  // namespace datavet
