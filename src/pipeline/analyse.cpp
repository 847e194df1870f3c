#include "pipeline/analyse.hpp"

#include "judge/duplicates/finder.hpp"
#include "judge/groups.hpp"

namespace datavet {
namespace {

void add_samples(Survey& survey, const Batch& batch, const Dataset& dataset) {
  for (const Sample& sample : batch.samples) survey.add(sample, dataset);
}

Survey survey_of(const Batch& batch, const Dataset& dataset) {
  Survey survey;
  add_samples(survey, batch, dataset);
  return survey;
}

/// A survey counts only a limited number of distinct values. Near that limit the order of the samples matters, so they
/// are added one by one.
void merge_survey(Survey& whole, const Survey& of_batch, const Batch& batch, const Dataset& dataset) {
  if (whole.has_room_for(of_batch)) {
    whole.merge(of_batch);
  } else {
    add_samples(whole, batch, dataset);
  }
}

DuplicateFinder finder_for(const Dataset& dataset, const SampleStore& samples, const std::string& folder) {
  return {folder, dataset, samples.size(), dataset.has_conversations};
}

using Descriptions = std::vector<DuplicateFinder::Description>;

Descriptions descriptions_of(const Batch& batch, const DuplicateFinder& finder) {
  Descriptions descriptions;
  descriptions.reserve(batch.samples.size());
  for (const Sample& sample : batch.samples) finder.describe(sample, sample.origin.collection, descriptions);
  return descriptions;
}

/// If a reading condemns most samples for one cause, the reading is the first suspect.
void doubt_if_paths_lead_nowhere(Check& check, Survey& survey) {
  constexpr std::uint64_t fewest = 10;
  if (check.dataset.is_told || survey.missing_images < fewest || 2 * survey.missing_images <= survey.samples) return;
  const std::uint64_t unused = std::ranges::count_if(check.tree->files(), [&](const FileTree::Entry& file) {
    return has_image_name(file.path) && !is_hidden(file.path) && !survey.files.is_used(file.path);
  });
  const bool have_moved = 2 * survey.moved_images > survey.missing_images;
  if (2 * unused < survey.missing_images || (have_moved && check.settings.repairs.relink)) return;
  survey.paths_lead_nowhere = true;
  if (have_moved) return;
  check.dataset.doubts.push_back(
      {"most paths lead to no file, so they may have been misread", {"--layout " + check.dataset.layout}});
}

}  // namespace

Analysis analyse(Check& check, const SampleStore& samples, const std::string& folder, const Progress& progress) {
  const Dataset& dataset = check.dataset;
  Analysis analysis;
  analysis.survey.files.reserve(samples.size());
  DuplicateFinder finder = finder_for(dataset, samples, folder);
  Groups groups(check.settings);
  const auto analyse_batch = [&](const Batch& batch) {
    return std::pair(survey_of(batch, dataset), descriptions_of(batch, finder));
  };
  samples.replay(check.settings.jobs, analyse_batch, [&](const Batch& batch, const auto& of_batch) {
    const auto& [survey, descriptions] = of_batch;
    for (const Sample& sample : batch.samples) groups.add(sample);
    merge_survey(analysis.survey, survey, batch, dataset);
    for (const Sample& sample : batch.samples) check.outside->add(sample);
    for (const auto& description : descriptions) finder.add(description);
    progress("Surveying", analysis.survey.samples, batch.progress);
  });
  if (check.settings.semantic.wanted) check.outside->refuse_text("the results of --semantic");
  if (check.settings.update_baseline) check.outside->refuse_text("the baseline");
  if (!check.settings.split_column.empty() || !check.settings.group_by.empty())
    check.outside->refuse_text("the names of the splits and groups");
  groups.finish(check.dataset, check.findings);
  analysis.survey.finish(dataset, check.settings);
  doubt_if_paths_lead_nowhere(check, analysis.survey);
  check.timings.surveying = check.watch.lap();

  progress("Comparing", analysis.survey.samples, 0);
  analysis.duplicates = finder.finish();
  check.timings.comparing = check.watch.lap();
  return analysis;
}

Duplicates find_duplicates(const Check& check, const SampleStore& samples, const std::vector<AlteredCopy>& altered,
                           const std::string& folder) {
  const Dataset& dataset = check.dataset;
  DuplicateFinder finder = finder_for(dataset, samples, folder);
  const auto describe_batch = [&](const Batch& batch) { return descriptions_of(batch, finder); };
  samples.replay(check.settings.jobs, describe_batch, [&](const Batch& /*batch*/, const Descriptions& descriptions) {
    for (const auto& description : descriptions) finder.add(description);
  });
  return finder.finish(altered);
}

Survey survey_some(const Check& check, const SampleStore& samples, const std::vector<bool>& wanted,
                   const Progress& progress) {
  const Dataset& dataset = check.dataset;
  Survey survey;
  survey.files.reserve(samples.size());
  const auto survey_batch = [&](Batch& batch) {
    std::erase_if(batch.samples, [&](const Sample& sample) { return !wanted[sample.index]; });
    return survey_of(batch, dataset);
  };
  samples.replay_some(wanted, check.settings.jobs, survey_batch, [&](const Batch& batch, const Survey& of_batch) {
    merge_survey(survey, of_batch, batch, dataset);
    for (const Sample& sample : batch.samples) check.outside->add(sample);
    progress("Surveying", survey.samples, batch.progress);
  });
  survey.finish(dataset, check.settings);
  return survey;
}

}  // namespace datavet
