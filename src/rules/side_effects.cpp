#include "rules/checks.hpp"
#include "rules/tally.hpp"
#include "util/text.hpp"

// What leaving out the quarantined samples would itself break.
namespace datavet {
namespace {

const Rule side_effect{{
    .id = "quarantine-side-effect",
    .topic = Topic::dataset,
    .severity = Severity::warning,
    .finds = "A split, or a class within one, whose samples are all quarantined; or an error of the whole dataset that "
             "only the kept samples have.",
    .effect = "Training on the cleaned result would go wrong in a new way.",
    .cure = "Cure some of the quarantined samples instead of leaving them out.",
}};

void check_splits(const Context& context, const Survey& kept, Findings& findings) {
  for (const SplitCounts& split : context.survey.splits) {
    const std::string where = split.name.empty() ? "" : fmt::format(" in the split '{}'", split.name);
    const auto after = std::ranges::find(kept.splits, split.name, &SplitCounts::name);
    if (after == kept.splits.end()) {
      if (!split.name.empty()) report(findings, side_effect, "no sample{} is kept", where);
      continue;
    }
    std::vector<std::string> emptied;
    for (const std::int64_t label : split.classes) {
      const bool is_class = context.dataset.classes.has(label);
      if (is_class && !after->classes.contains(label)) emptied.push_back(context.dataset.classes.describe(label));
    }
    if (emptied.empty()) continue;
    report(
        findings, side_effect, "quarantining empties {} {}{}{}", emptied.size() > 1 ? "the classes" : "class",
        listed(emptied), where,
        context.conventions.folders_number_classes() ? ", which crashes the loader or shifts the later indices" : "");
  }
}

}  // namespace

Findings examine_kept(const Context& context, const Survey& kept, bool& is_fit) {
  Findings findings;
  check_splits(context, kept, findings);
  if (context.conventions.folders_number_classes() && !findings.empty()) is_fit = false;
  if (kept.samples == 0) return findings;

  const Findings before = examine_dataset(context);
  for (const Finding& finding : weigh(
           context.dataset.profile, examine_dataset({context.dataset, context.conventions, context.settings, kept}))) {
    const auto same = [&](const Finding& old) { return old.rule == finding.rule && old.field == finding.field; };
    // Labels that merely look 1-based once the others are gone are still the right ones.
    if (finding.severity != Severity::error || std::ranges::any_of(before, same) ||
        find_rule(finding.rule).topic != Topic::hugging_face)
      continue;
    report(findings, side_effect, "without the quarantined samples, {}", finding.what).in(finding.field).values =
        finding.values;
    is_fit = false;
  }
  return findings;
}

}  // namespace datavet
