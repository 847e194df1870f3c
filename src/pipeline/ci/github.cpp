#include "base/hash.hpp"
#include "base/text.hpp"
#include "output/records.hpp"
#include "output/text_report.hpp"
#include "pipeline/ci/formats.hpp"

namespace datavet::ci {
namespace {

/// The runner decodes only these five escapes, so any other byte that is unsafe in a log is spelled as in a message.
std::string as_property(std::string_view text) {
  const auto is_reserved = [](char c) { return contains("%\r\n:,", {&c, 1}); };
  return printable(with_hex_escapes(text, is_reserved, "%"));
}

std::string annotation(const Finding& finding, const Dataset& dataset, const std::string& root) {
  const Spot spot = spot_of(finding, dataset, root);
  std::string properties = "title=" + finding.rule;
  if (!finding.source.empty() || !finding.path.empty())
    properties = fmt::format("file={},{}{}", as_property(spot.file),
                             spot.line > 0 ? fmt::format("line={},", spot.line) : "", properties);
  return fmt::format("::{} {}::{}\n", finding.severity == Severity::note ? "notice" : name(finding.severity),
                     properties, replace_all(full_text(finding, dataset.profile), "%", "%25"));
}

}  // namespace

std::string github_annotations(const Summary& summary) {
  // GitHub shows only the first ten of each severity, so list the first finding of every rule before any second one.
  constexpr std::size_t most_of_a_rule = 10;
  const std::string root = root_in_repository(summary.dataset);
  std::string text;
  for (std::size_t nth = 0; nth < most_of_a_rule; ++nth) {
    for (const RuleCount& rule : summary.rules) {
      if (nth < rule.examples.size()) text += annotation(rule.examples[nth], summary.dataset, root);
    }
  }
  // A file name in the report could look like a workflow command, so commands are stopped around it. The token that
  // resumes them is the report's hash, which the report cannot contain.
  const std::string report = text_report(summary, {});
  const Digest token = digest_of(report);
  return text + fmt::format("::stop-commands::{1:x}{2:x}\n{0}::{1:x}{2:x}::\n", report, token.low, token.high);
}

std::string github_job_summary(const Summary& summary) {
  std::string text =
      fmt::format("### datavet: {}\n\n{}.\n\n", summary.passed ? "passed" : "failed", sample_counts(summary));
  for (const std::string& remark : remarks_on(summary)) text += as_markdown(remark) + "\n\n";
  for (const Section& section : summary.sections) {
    if (!section.lines.empty()) text += as_markdown(section.lines.front()) + "\n\n";
    text += section.markdown;
  }
  if (!summary.rules.empty()) text += "| Rule | Severity | Findings | The first | Fix |\n|---|---|--:|---|---|\n";
  for (const RuleCount& rule : summary.rules) {
    const Finding& first = rule.examples.front();
    const std::string place = place_of(first) + (first.path == first.source ? "" : " " + first.path);
    text += fmt::format("| `{}` | {} | {} | {}{}{} | {} |\n", rule.rule->id, name(rule.severity), grouped(rule.count),
                        as_markdown(trim(place)), trim(place).empty() ? "" : "<br>", as_markdown(first.what),
                        as_markdown(hint_of(first)));
  }
  return text + "\n";
}

}  // namespace datavet::ci
