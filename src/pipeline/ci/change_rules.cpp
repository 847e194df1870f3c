#include "pipeline/ci/change_rules.hpp"

#include <set>

#include "base/fail.hpp"
#include "model/splits.hpp"
#include "pipeline/diff/describe.hpp"

namespace datavet::ci {
namespace {

const Rule frozen_split_changed{{
    .id = "frozen-split-changed",
    .topic = Topic::changes,
    .severity = Severity::error,
    .finds = "Any change to a split that --frozen names.",
    .effect = "Scores from before and after the change cannot be compared.",
    .cure = "Undo the change to that split. If it is intended, first commit settings that do not freeze the split.",
}};

const Rule evaluation_split_changed{{
    .id = "evaluation-split-changed",
    .topic = Topic::changes,
    .severity = Severity::warning,
    .finds = "A validation or test split that has gained or lost samples, or has other labels or pixels.",
    .effect = "Scores from before and after the change cannot be compared.",
    .cure = "If the change is intended, evaluate your earlier models again.",
}};

const Rule classes_renumbered{{
    .id = "classes-renumbered",
    .topic = Topic::changes,
    .severity = Severity::warning,
    .finds = "A class that has another index than before.",
    .effect = "A model that was trained before the change silently predicts the wrong names.",
    .cure = "Keep the order of the classes and add new ones at the end, or train again.",
}};

const Rule large_removal{{
    .id = "large-removal",
    .topic = Topic::changes,
    .severity = Severity::warning,
    .finds = "A change that removes at least five samples or boxes, and more than a fifth of them.",
    .effect = "Training silently goes on with much less data.",
    .cure = "Make sure that the removal is intended, and not the result of an export or a copy that broke off.",
}};

bool is_large(std::uint64_t removed, std::uint64_t all) { return removed >= 5 && 5 * removed > all; }

std::set<std::string> frozen_splits(const diff::Comparison& comparison, const std::vector<std::string>& frozen) {
  std::vector<std::string> known;
  known.reserve(comparison.splits.size());
  for (const auto& [name, split] : comparison.splits) known.push_back(name);
  std::set<std::string> names;
  for (const std::string& given : frozen) {
    const std::string name = comparison.splits.contains(given) ? given : split_called(given);
    if (!comparison.splits.contains(name))
      fail("--frozen: the dataset has no split {}; it has {}", quote(given), listed(quote_each(known), 10));
    names.insert(name);
  }
  return names;
}

void check_splits(const diff::Comparison& comparison, const std::set<std::string>& frozen, Findings& findings) {
  for (const auto& [name, split] : comparison.splits) {
    const std::vector<std::string> events = diff::events_in(split);
    const bool is_only_renamed = events.size() == 1 && split.events[diff::Event::renamed] > 0;
    const bool is_for_scores = is_one_of(name, {"validation", "test"}) && split.samples.before > 0;
    if (events.empty() || (!frozen.contains(name) && (is_only_renamed || !is_for_scores))) continue;
    report(findings, frozen.contains(name) ? frozen_split_changed : evaluation_split_changed,
           "the split {} had {} and has {}: {}", quote(name), counted(split.samples.before, "sample"),
           grouped(split.samples.after), listed(events, 10));
  }
}

}  // namespace

Findings examine_changes(const diff::Comparison& comparison, const std::vector<std::string>& frozen) {
  Findings findings;
  check_splits(comparison, frozen_splits(comparison, frozen), findings);
  if (!comparison.classes.renumbered.empty())
    report(findings, classes_renumbered, "the indices have changed: {}",
           listed(diff::renumberings(comparison.classes)));
  const std::uint64_t samples = comparison.before.entries.size();
  const std::uint64_t boxes = comparison.before.boxes;
  if (const std::uint64_t removed = comparison.events[diff::Event::removed]; is_large(removed, samples))
    report(findings, large_removal, "{} of {} are gone", grouped(removed), counted(samples, "sample"));
  if (is_large(comparison.boxes.removed, boxes))
    report(findings, large_removal, "{} of {} are gone from images that stay", grouped(comparison.boxes.removed),
           counted(boxes, "box"));
  return findings;
}

Findings examine_unknown_changes(const std::string& reason, const std::vector<std::string>& frozen) {
  Findings findings;
  for (const std::string& split : frozen) {
    report(findings, frozen_split_changed, "the split {} may have changed, and cannot be compared: {}", quote(split),
           reason)
        .advise("Remove that cause, or review the change by hand.");
  }
  return findings;
}

}  // namespace datavet::ci
