#include "support/cases.hpp"

#include "support/doctest.hpp"

#include <fmt/core.h>

#include <set>

#include "support/advice.hpp"
#include "support/program.hpp"
#include "util/text.hpp"

namespace datavet::test {
namespace {

void compare_findings(const Scratch& scratch, const Value& expected) {
  std::set<std::string> serious;
  std::set<std::string> all;
  std::string said;
  for (const Value& finding : read_json_lines(scratch, "out/findings.jsonl")) {
    all.insert(finding["rule"].text);
    if (finding["severity"].text != "note") serious.insert(finding["rule"].text);
    said += finding["source"].text + ":" + finding["line"].text + " " + finding["message"].text + " " +
            finding["hint"].text + "\n";
    if (!expected["machine"].is_missing()) continue;
    const auto untried = untried_remedies(finding["rule"].text, finding["hint"].text);
    CHECK_MESSAGE(untried.empty(), "no case follows ", join(untried, " and "), " for ", finding["rule"].text);
  }
  INFO(said);
  for (const std::string& rule : words_of(expected["fires"])) {
    CHECK_MESSAGE(all.contains(rule), rule, " should fire");
    serious.erase(rule);
  }
  CHECK_MESSAGE(serious.empty(), "unexpected: ", join({serious.begin(), serious.end()}, " "));
  for (const std::string& rule : words_of(expected["spares"]))
    CHECK_MESSAGE(!all.contains(rule), rule, " should not fire");
  for (const std::string& text : words_of(expected["says"])) CHECK_MESSAGE(contains(said, text), "should say: ", text);
  for (const std::string& text : words_of(expected["never"]))
    CHECK_MESSAGE(!contains(said, text), "should not say: ", text);
}

void compare_files(const Scratch& scratch, const Value& expected) {
  const Value summary = read_json(scratch, "out/summary.json");
  CHECK(summary["kept"].integer == expected["kept"].integer);
  CHECK(summary["kept"].integer + summary["quarantined"].integer == summary["samples"].integer);
  CHECK(std::ssize(read_json_lines(scratch, "out/quarantine.jsonl")) == summary["quarantined"].integer);
  CHECK(trim(replace_all(scratch.read("out/quarantine.txt"), "\n", " ")) ==
        join(words_of(expected["quarantined"]), " "));
  CHECK(trim(replace_all(scratch.read("out/damaged.txt"), "\n", " ")) == join(words_of(expected["damaged"]), " "));
  for (const Value& file : expected["clean"].items) {
    const std::string cleaned = scratch.read("out/clean/" + file.key);
    if (file.text.starts_with('~')) {
      CHECK_MESSAGE(contains(cleaned, file.text.substr(1)), cleaned.substr(0, 2000));
    } else {
      CHECK(cleaned == (file.text == "@base" ? base_text(expected["base"].text, file.key) : file.text));
    }
  }
}

/// The first run had an empty cache, and all the cores.
void compare_with_shards(const Scratch& scratch, const std::string& check, int status) {
  const Run merged = shell(scratch, fmt::format("{0} --out s0 --shard 0/2 && {0} --out s1 --shard 1/2 --jobs 1 && "
                                                "datavet merge s1 s0 --out merged --jobs 3",
                                                check));
  INFO(merged.out, merged.err);
  CHECK(merged.status == status);
  if (merged.status == status) CHECK(exact_results(scratch, "merged") == exact_results(scratch, "out"));
}

TEST_CASE("datasets get the verdicts of tests/cases, whatever the jobs, the cache and the shards") {
  static const bool has_trainer = shell(Scratch(), "test -e $BUILD/libexec/datavet/datavet-trainer").status == 0;
  for (const Value& expected : all_cases()) {
    if (expected["group"].text == "smoke" && !has_trainer) continue;
    SUBCASE((expected["group"].text + ": " + expected["name"].text).c_str()) {
      const Scratch scratch;
      const bool of_machine = !expected["machine"].is_missing();
      const std::string path = of_machine ? write_machine(scratch, expected["machine"]) : write_case(scratch, expected);
      const std::string command = of_machine                         ? "doctor --snapshot"
                                  : expected["command"].is_missing() ? "check"
                                                                     : expected["command"].text;
      const auto before = scratch.snapshot(split(path, '/').front());
      const std::string check = fmt::format("{} datavet {} {} {}", expected["environment"].text, command,
                                            shell_quote(path), expected["flags"].text);
      const Run run = shell(scratch, check + " --out out");
      INFO(run.out, run.err);
      CHECK(run.status == expected["status"].integer);
      if (run.status != expected["status"].integer) continue;
      CHECK(scratch.snapshot(split(path, '/').front()) == before);
      for (const std::string& text : words_of(expected["prints"]))
        CHECK_MESSAGE(contains(run.out + run.err, text), "should print: ", text);
      if (run.status != 2) {
        compare_findings(scratch, expected);
        if (!of_machine) compare_files(scratch, expected);
        if (command == "check" && expected["group"].text != "smoke") compare_with_shards(scratch, check, run.status);
      }
    }
  }
}

TEST_CASE("every rule has a case that fires it and one that spares it") {
  std::set<std::string> fired;
  std::set<std::string> spared;
  for (const Value& test_case : all_cases()) {
    for (const std::string& rule : words_of(test_case["fires"])) fired.insert(rule);
    for (const std::string& rule : words_of(test_case["spares"])) spared.insert(rule);
  }
  const Scratch scratch;
  const std::string manual = shell(scratch, "datavet explain --markdown").out;
  CHECK_MESSAGE(manual == project_file("docs/rules.md"), "run: build/bin/datavet explain --markdown > docs/rules.md");
  std::size_t rules = 0;
  for (const std::string_view line : split_lines(manual)) {
    if (!line.starts_with("| `")) continue;
    const std::string rule(split(line, '`')[1]);
    ++rules;
    CHECK_MESSAGE(fired.contains(rule), "no case fires ", rule);
    CHECK_MESSAGE(spared.contains(rule), "no case spares ", rule);
  }
  CHECK(rules == fired.size());
}

}  // namespace
}  // namespace datavet::test
