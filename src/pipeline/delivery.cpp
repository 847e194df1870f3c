#include "pipeline/delivery.hpp"

#include <algorithm>

#include "rules/tally.hpp"

namespace datavet {

void FurtherFindings::append_to(Findings& findings, const Sample& sample) const {
  const auto found = of_samples.find(sample.index);
  if (found != of_samples.end()) findings.insert(findings.end(), found->second.begin(), found->second.end());
}

Delivery::Delivery(Check& check, Filter& filter, std::vector<Sink*> sinks)
    : summary{.dataset = check.layout->dataset, .skipped_rules = check.skipped_rules()},
      check_(check),
      filter_(filter),
      sinks_(std::move(sinks)) {}

Findings Delivery::report(const Sample* sample, Findings findings) {
  filter_.excuse(sample, findings);
  for (const Finding& finding : findings) {
    for (Sink* sink : sinks_) sink->add_reported(finding, sample);
  }
  return findings;
}

void Delivery::add_for_dataset(Findings findings) {
  findings = weigh(summary.dataset.profile, std::move(findings));
  tally_dataset(summary, findings, report(nullptr, findings));
  for (const Finding& finding : findings) {
    for (Sink* sink : sinks_) sink->add_for_dataset(finding);
  }
}

void Delivery::add(const Sample& sample, const Verdict& verdict) {
  tally_sample(summary, sample, verdict, report(&sample, verdict.findings));
  for (Sink* sink : sinks_) sink->add(sample, verdict);
}

Summary Delivery::finish() {
  for (Sink* sink : sinks_) sink->finish();
  filter_.finish(summary);
  for (const Sink* sink : sinks_) sink->add_to_summary(summary);
  close_tally(summary, check_.settings);
  check_.timings.judging += check_.watch.lap();
  summary.seconds = check_.timings.total();
  return std::move(summary);
}

Coverage coverage_of(const Survey& survey, const std::vector<std::string_view>& unread) {
  Coverage coverage{.checked = {"pictures"}, .unread_count = unread.size()};
  const auto has_values = [](const LabelSpread& spread) { return spread.kind != LabelKind::none; };
  const auto has_text = [](const SplitCounts& split) { return split.with_text > 0; };
  if (std::ranges::any_of(survey.labels, has_values) || has_values(survey.categories))
    coverage.checked.emplace_back("labels");
  if (survey.boxes.boxes > 0 || survey.has_groundings) coverage.checked.emplace_back("boxes");
  if (survey.has_polygons) coverage.checked.emplace_back("polygons");
  if (survey.has_keypoints) coverage.checked.emplace_back("keypoints");
  if (survey.has_masks) coverage.checked.emplace_back("masks");
  if (std::ranges::any_of(survey.splits, has_text)) coverage.checked.emplace_back("text");
  for (const std::string_view path : std::span(unread).first(std::min(unread.size(), Coverage::most_paths)))
    coverage.unread.emplace_back(path);
  return coverage;
}

}  // namespace datavet
