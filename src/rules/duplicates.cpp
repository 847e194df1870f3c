#include "rules/checks.hpp"
#include "util/text.hpp"

namespace datavet {
namespace {

const Rule duplicate_image{{
    .id = "duplicate-image",
    .topic = Topic::duplicates,
    .severity = Severity::warning,
    .finds = "A file with the same bytes as another.",
    .effect = "The picture counts more than once, and leaks as soon as the data is split at random.",
    .cure = "Keep one copy, as `datavet fix --repair drop-duplicates` does.",
}};

const Rule near_duplicate{{
    .id = "near-duplicate",
    .topic = Topic::duplicates,
    .severity = Severity::warning,
    .finds = "A picture that looks the same as another, in any size, format or brightness.",
    .effect = "The picture counts more than once, and leaks as soon as the data is split at random.",
    .cure = "Compare them in report.html. `datavet fix --repair drop-duplicates` keeps one of each group.",
    .needs_pixels = true,
}};

const Rule split_leak{{
    .id = "split-leak",
    .topic = Topic::duplicates,
    .severity = Severity::warning,
    .finds = "A picture that is in another split too.",
    .effect = "The model is scored on what it was trained or tuned on, and so seems better than it is.",
    .cure = "Remove the training copy, as `datavet fix --repair drop-duplicates` does.",
    .helped_by_pixels = true,
}};

const Rule conflicting_labels{{
    .id = "conflicting-labels",
    .topic = Topic::duplicates,
    .severity = Severity::warning,
    .finds = "Copies of one picture with different labels, or with objects of different classes.",
    .effect = "The model is taught both answers, and at least one is wrong.",
    .cure = "Decide which label is right, and remove the other copy.",
    .helped_by_pixels = true,
}};

const Rule repeated_picture{{
    .id = "repeated-picture",
    .topic = Topic::duplicates,
    .severity = Severity::warning,
    .finds = "A picture of which there are ten or more copies.",
    .effect = "It is often a site's placeholder for a photo that is gone, and then fits none of its labels.",
    .cure = "Look at it; if it is a placeholder, remove every copy that duplicates.jsonl lists.",
    .helped_by_pixels = true,
}};

constexpr std::size_t many_copies = 10;

bool has_caption(const Sample& sample) {
  return std::ranges::any_of(sample.texts, [](const Value& text) { return !text.text.empty() || !text.items.empty(); });
}

void report_copy(const Profile& profile, const Sample& sample, const Copy& copy, const Copy& keeper,
                 Findings& findings) {
  const bool is_exact = copy.content == keeper.content;
  const std::string relation =
      fmt::format("{} {}", is_exact ? "the file is a copy of" : "the picture looks the same as", keeper.path);
  if (copy.path == keeper.path && copy.split != keeper.split) {
    report(findings, split_leak, "the file is in the split '{}' and in '{}'", copy.split, keeper.split);
  } else if (copy.is_in_other_split_than(keeper) && profile.reports(split_leak)) {
    report(findings, split_leak, "{}, in the split '{}'", relation, keeper.split);
  } else {
    Finding& finding = report(findings, is_exact ? duplicate_image : near_duplicate, "{}", relation);
    // Dropping copies goes by the pictures alone, and would lose what only this sample says.
    if (copy.has_other_label_than(keeper)) {
      finding.advise("Their labels differ; decide which is right, and remove the other copy.");
    } else if (has_caption(sample)) {
      finding.advise(
          "Compare their captions. Keep one copy if they say the same, and both if the difference is meant.");
    }
  }
  findings.back().other = keeper.path;
}

}  // namespace

std::vector<const Rule*> rules_for_copies() { return {&duplicate_image, &near_duplicate, &split_leak}; }

void check_duplicates(const Context& context, const Sample& sample, Findings& findings) {
  if (context.duplicates == nullptr || context.duplicates->groups.empty() || sample.picture() == nullptr) return;
  const auto place = context.duplicates->places.find(Duplicates::key_of(sample));
  if (place == context.duplicates->places.end()) return;
  const DuplicateGroup& group = context.duplicates->groups[place->second.group];
  const Copy& copy = group.copies[place->second.copy];
  const Profile& profile = context.dataset.profile;

  Findings found;
  if (&copy != &group.copies.front()) {
    report_copy(profile, sample, copy, group.copies.front(), found);
  } else if (group.copies.size() >= many_copies) {
    report(found, repeated_picture, "the picture is in the dataset {}", counted(group.copies.size(), "time"));
  }
  if (group.crosses_labels && !copy.label.empty()) {
    const Copy& labelled = *std::ranges::find_if(group.copies, [](const Copy& other) { return !other.label.empty(); });
    if (copy.has_other_label_than(labelled)) {
      report(found, conflicting_labels, "it is labelled {}, and the same picture in {} is labelled {}", copy.label,
             labelled.path, labelled.label)
          .other = labelled.path;
    }
  }
  // It is said once for each file, unless all the samples that name the file have to go.
  std::ranges::copy_if(found, std::back_inserter(findings), [&](const Finding& finding) {
    return sample.index == copy.sample || profile.severity(find_rule(finding.rule)) == Severity::error;
  });
}

}  // namespace datavet
