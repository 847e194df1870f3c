#include "judge/tally.hpp"

#include <algorithm>

namespace datavet {
namespace {

RuleCount& count_finding(Summary& summary, const Finding& finding) {
  auto rule = std::ranges::find(summary.rules, finding.rule, [](const RuleCount& known) { return known.rule->id; });
  if (rule == summary.rules.end()) rule = summary.rules.insert(rule, {&find_rule(finding.rule), finding.severity});
  ++rule->count;
  rule->repaired += finding.repaired ? 1 : 0;
  if (rule->examples.size() < RuleCount::most_examples) rule->examples.push_back(finding);
  return *rule;
}

bool is_within(const Allowance& allowance, const Summary& summary) {
  const auto quarantined = static_cast<double>(summary.unexcused);
  return allowance.percent ? 100 * quarantined <= allowance.amount * static_cast<double>(summary.samples)
                           : quarantined <= allowance.amount;
}

}  // namespace

Findings weigh(const Profile& profile, Findings findings) {
  for (Finding& finding : findings) {
    finding.severity = profile.severity(find_rule(finding.rule));
    if (finding.asked && finding.severity == Severity::off) finding.quiet = true;
  }
  std::erase_if(findings, [](const Finding& finding) { return finding.severity == Severity::off && !finding.asked; });
  return findings;
}

void tally_dataset(Summary& summary, const Findings& findings, const Findings& reported) {
  for (const Finding& finding : reported) count_finding(summary, finding);
  for (const Finding& finding : findings) {
    if (finding.severity == Severity::error && !finding.repaired && is_about_data(find_rule(finding.rule)))
      summary.clean_is_fit = false;
  }
}

void tally_sample(Summary& summary, const Sample& sample, const Verdict& verdict, const Findings& reported) {
  auto split = std::ranges::find(summary.splits, sample.split, &SplitSize::name);
  if (split == summary.splits.end()) split = summary.splits.insert(split, {sample.split});
  ++split->samples;
  split->kept += verdict.quarantined ? 0 : 1;
  ++summary.samples;
  if (verdict.quarantined) {
    ++summary.quarantined;
  } else {
    ++summary.kept;
  }
  const bool is_repaired =
      std::ranges::any_of(verdict.findings, &Finding::repaired) ||
      std::ranges::any_of(verdict.quiet_repairs, [](const Finding& quiet) { return quiet.asked && quiet.repaired; });
  summary.repaired += is_repaired ? 1 : 0;
  const bool is_excused = reported.size() < verdict.findings.size() &&
                          std::ranges::count(reported, Severity::error, &Finding::severity) == 0;
  summary.unexcused += verdict.quarantined && !is_excused ? 1 : 0;
  for (const Finding& finding : reported) {
    RuleCount& rule = count_finding(summary, finding);
    ++rule.of_samples;
  }
}

void close_tally(Summary& summary, const Settings& settings) {
  std::ranges::sort(summary.rules, [](const RuleCount& a, const RuleCount& b) {
    // Errors of the whole dataset go first, since they can be the cause of the others.
    const auto weight = [](const RuleCount& rule) {
      return std::tuple(rule.severity, rule.of_samples == 0, rule.count);
    };
    return weight(a) != weight(b) ? weight(a) > weight(b) : a.rule->id < b.rule->id;
  });
  const bool has_errors = summary.count(Severity::error) > 0;
  const bool cleaning_cannot_help = std::ranges::any_of(summary.rules, [](const RuleCount& rule) {
    return rule.severity == Severity::error && !is_about_data(*rule.rule);
  });
  const bool errors_are_allowed = settings.max_quarantined && summary.clean_is_fit && !cleaning_cannot_help &&
                                  summary.kept > 0 && is_within(*settings.max_quarantined, summary);
  const bool warnings_fail = settings.fail_on == Severity::warning && summary.count(Severity::warning) > 0;
  summary.passed = (!has_errors || errors_are_allowed) && !warnings_fail;
  summary.forgiven = summary.passed && has_errors;
}

}  // namespace datavet
