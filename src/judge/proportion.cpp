#include "judge/proportion.hpp"

#include <set>

#include "base/text.hpp"
#include "judge/named_rules.hpp"
#include "layout/engine/paired.hpp"
#include "model/splits.hpp"

namespace datavet {
namespace {

const Rule widespread_fault{{
    .id = "widespread-fault",
    .topic = Topic::dataset,
    .severity = Severity::error,
    .finds = "A warning that hits most of a split, and at least four of its samples: a leak from the training split, a "
             "skipped image, a misnamed label file, a blank image, caption or turn, an object that is dropped, or "
             "16-bit images in class folders.",
    .effect = "The fault would be harmless in one sample. In most of them, it silently ruins training or its score.",
    .cure = "Cure the warning that the message names. If it is intended, turn that rule off or make it a note.",
}};

/// With fewer, a tiny split would fail by chance.
constexpr std::uint64_t fewest_hits = 4;

bool is_most(std::uint64_t hits, std::uint64_t all) { return hits >= fewest_hits && 2 * hits > all; }

void report_widespread(Findings& findings, std::string_view rule, std::uint64_t hits, std::uint64_t all,
                       const std::string& split) {
  report(findings, widespread_fault, "the warning {} hits {} of {}{}", rule, grouped(hits), counted(all, "image"),
         split.empty() ? "" : " in the split " + quote(split))
      .in(split.empty() ? std::string(rule) : fmt::format("{} in {}", rule, split))
      .known_by_place()
      .advise("Cure the warning {0}. If it is intended, pass --set {0}=note.", rule);
}

}  // namespace

bool Proportions::counts(const Finding& finding) const {
  if (finding.severity != Severity::warning || finding.repaired || finding.quiet) return false;
  // Only the loaders of class folders are known to clip such an image. A hand-written one may read it as an array.
  const Dataset& dataset = context_.dataset;
  if (finding.is(high_bit_depth)) return dataset.folders_number_classes && dataset.profile.loads_like == "torchvision";
  return find_rule(finding.rule).is_ruinous_in_most;
}

void Proportions::add_for_dataset(const Finding& finding) {
  if (!counts(finding)) return;
  std::string split = split_by_folder(finding.path.empty() ? finding.source : finding.path);
  if (std::ranges::count(context_.survey.splits, split, &SplitCounts::name) == 0) {
    if (context_.survey.splits.size() != 1) return;
    split = context_.survey.splits.front().name;
  }
  ++splits_[split].hit_files[finding.rule];
}

void Proportions::add(const Sample& sample, const Verdict& verdict) {
  Split& split = splits_[sample.split];
  ++split.samples;
  split.without_targets += sample.annotations.empty() && !sample.has_caption() ? 1 : 0;
  std::map<std::string, std::size_t> hits;
  for (const Finding& finding : verdict.findings) {
    if (counts(finding)) ++hits[finding.rule];
  }
  for (const auto& [rule, count] : hits) {
    // One bad object among many does not ruin its image.
    const bool is_about_object = find_rule(rule).topic == Topic::boxes || find_rule(rule).topic == Topic::coco;
    if (!is_about_object || 2 * count > sample.annotations.size()) ++split.hit_samples[rule];
  }
}

void Proportions::check_split(const std::string& name, const Split& split, Findings& findings) const {
  for (const auto& [rule, hits] : split.hit_samples) {
    if (is_most(hits, split.samples)) report_widespread(findings, rule, hits, split.samples, name);
  }
  for (const auto& [rule, files] : split.hit_files) {
    // A skipped image is no sample. Spare label files do no harm unless the images are without theirs.
    const bool are_images = rule != orphan_label.id;
    const std::uint64_t hits = are_images ? files : std::min(files, split.without_targets);
    const std::uint64_t all = split.samples + (are_images ? files : 0);
    if (is_most(hits, all)) report_widespread(findings, rule, hits, all, name);
  }
}

void Proportions::check_leaks(Findings& findings) const {
  const Dataset& dataset = context_.dataset;
  // Other questions about the same image may be a fair test.
  if (dataset.has_conversations || dataset.profile.severity(split_leak) != Severity::warning) return;
  std::map<std::string, std::uint64_t> alike;
  std::map<std::string, std::uint64_t> identical;
  for (const DuplicateGroup& group : context_.duplicates->groups) {
    std::set<Digest> trained_on;
    for (const Copy& copy : group.copies) {
      if (copy.split == "train") trained_on.insert(copy.content);
    }
    for (const Copy& copy : group.copies) {
      if (trained_on.empty() || !is_one_of(copy.split, {"validation", "test"})) continue;
      ++alike[copy.split];
      identical[copy.split] += trained_on.count(copy.content);
    }
  }
  for (const auto& [name, hits] : alike) {
    const std::uint64_t samples = splits_.at(name).samples;
    // That two images look alike is less sure than that their bytes are the same, so it takes nine in ten.
    if (is_most(identical[name], samples) || (hits >= fewest_hits && 10 * hits >= 9 * samples))
      report_widespread(findings, split_leak.id, hits, samples, name);
  }
}

Findings Proportions::errors() const {
  Findings findings;
  if (context_.dataset.is_traced) return findings;
  for (const auto& [name, split] : splits_) check_split(name, split, findings);
  if (context_.duplicates != nullptr) check_leaks(findings);
  return findings;
}

}  // namespace datavet
