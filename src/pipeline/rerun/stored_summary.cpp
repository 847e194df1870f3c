#include "pipeline/rerun/stored_summary.hpp"

#include "base/wire.hpp"

namespace datavet::rerun {
namespace {

/// Each struct is taken apart whole, so a new member does not compile until it has been given a place here.
struct SummaryFormat {
  static auto members(Summary& summary) {
    auto& [passed, forgiven, clean_is_fit, has_clean, dataset, coverage, samples, tried, kept, quarantined, repaired,
           unexcused, splits, rules, images_to_leave_out, damaged_images, unlistable_images, plain_errors,
           skipped_rules, sections, out, seconds, timings] = summary;
    // `tried` belongs to the smoke test, which is never reused.
    return std::tie(passed, forgiven, clean_is_fit, has_clean, coverage, samples, kept, quarantined, repaired,
                    unexcused, splits, rules, images_to_leave_out, damaged_images, unlistable_images, skipped_rules,
                    sections);
  }
  static auto members(Coverage& coverage) {
    auto& [checked, unread, unread_count] = coverage;
    return std::tie(checked, unread, unread_count);
  }
  static auto members(SplitSize& split) {
    auto& [name, samples, kept] = split;
    return std::tie(name, samples, kept);
  }
  static auto members(Section& section) {
    auto& [name, json, lines, markdown, pictures] = section;
    return std::tie(name, json, lines);
  }
  static auto members(RuleCount& counted) {
    auto& [rule, severity, count, repaired, of_samples, examples] = counted;
    return std::tie(severity, count, repaired, of_samples, examples);
  }
  static auto members(Finding& finding) { return std::tuple_cat(finding.members(), std::tie(finding.severity)); }
  static auto members(TracedPlace& place) { return place.members(); }
  static auto members(Edit& edit) { return edit.members(); }
  static auto members(Span& span) { return span.members(); }
};

}  // namespace

std::string pack_summary(const Summary& summary) {
  std::string packed = wire::encode<SummaryFormat>(summary);
  for (const RuleCount& counted : summary.rules) wire::put(packed, std::string(counted.rule->id));
  if (summary.plain_errors) wire::put(packed, *summary.plain_errors);
  return packed;
}

Summary unpack_summary(std::string_view packed) {
  Summary summary;
  wire::get<SummaryFormat>(packed, summary);
  for (RuleCount& counted : summary.rules) {
    std::string id;
    wire::get(packed, id);
    counted.rule = &find_rule(id);
  }
  if (!packed.empty()) wire::get(packed, summary.plain_errors.emplace());
  return summary;
}

}  // namespace datavet::rerun
