#include "ci/formats.hpp"
#include "output/records.hpp"
#include "util/text.hpp"

namespace datavet::ci {
namespace {

/// XML cannot hold control characters, U+FFFE or U+FFFF, even as entities.
std::string as_xml(std::string_view text) {
  const std::string legal = replace_all(replace_all(printable(text), "\ufffe", "\\ufffe"), "\uffff", "\\uffff");
  return with_hex_escapes(
      legal,
      [](char c) {
        return contains("<>&\"'", {&c, 1});
      },
      "&#x", ";");
}

struct Suite {
  std::string cases;
  std::uint64_t tests = 0;
  std::uint64_t failures = 0;

  void add(std::string_view group, std::string_view name, std::string_view text, bool fails) {
    ++tests;
    failures += fails ? 1 : 0;
    const std::string body =
        fails ? fmt::format(R"(<failure type="{0}" message="{1}">{1}</failure>)", group, as_xml(text))
              : fmt::format("<system-out>{}</system-out>", as_xml(text));
    cases += fmt::format(R"(    <testcase classname="datavet.{}" name="{}">{}</testcase>)", group, as_xml(name), body) +
             "\n";
  }
};

}  // namespace

std::string junit(const Summary& summary, Severity fail_on) {
  Suite suite;
  suite.add("gate", "the dataset passes", sample_counts(summary), !summary.passed);
  for (const RuleCount& rule : summary.rules) {
    const bool fails = !summary.passed && rule.severity >= fail_on;
    // GitLab shows only one of the cases that have the same name.
    std::map<std::string, int> names;
    for (const Finding& finding : rule.examples) {
      std::string name(trim(place_of(finding) + (finding.path == finding.source ? "" : " " + finding.path)));
      if (name.empty()) name = "the whole dataset";
      if (const int nth = ++names[name]; nth > 1) name += fmt::format(" ({})", nth);
      suite.add(rule.rule->id, name, full_text(finding, summary.dataset.profile), fails);
    }
    if (rule.count > rule.examples.size())
      suite.add(rule.rule->id, grouped(rule.count - rule.examples.size()) + " more", "See findings.jsonl.", fails);
  }
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="datavet" tests="{}" failures="{}" errors="0" skipped="0" time="{:.3f}">
{}  </testsuite>
</testsuites>
)",
                     suite.tests, suite.failures, summary.seconds, suite.cases);
}

}  // namespace datavet::ci
