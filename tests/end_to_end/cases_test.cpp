#include "support/cases.hpp"

#include "support/doctest.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <set>

#include "base/parse/yaml.hpp"
#include "base/text.hpp"
#include "support/advice.hpp"
#include "support/program.hpp"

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

/// The first run had all the cores.
void compare_with_shards(const Scratch& scratch, const std::string& check, int status) {
  const Run merged = shell(scratch, fmt::format("{0} --out s0 --shard 0/2 && {0} --out s1 --shard 1/2 --jobs 1 && "
                                                "datavet merge s1 s0 --out merged --jobs 3",
                                                check));
  INFO(merged.out, merged.err);
  CHECK(merged.status == status);
  if (merged.status == status) CHECK(exact_results(scratch, "merged") == exact_results(scratch, "out"));
}

void run_case(const Value& expected) {
  const Scratch scratch;
  const bool starts_cold = is_repeated(expected, 10);
  if (!starts_cold && expected["environment"].is_missing()) share_cache(scratch);
  const bool of_machine = !expected["machine"].is_missing();
  const std::string path = of_machine ? write_machine(scratch, expected["machine"]) : write_case(scratch, expected);
  const std::string command = of_machine                         ? "doctor --snapshot"
                              : expected["command"].is_missing() ? "check"
                                                                 : expected["command"].text;
  const auto before = scratch.snapshot(split(path, '/').front());
  const std::string check = fmt::format("{} datavet {} {} {}", expected["environment"].text, command, shell_quote(path),
                                        expected["flags"].text);
  const Run run = shell(scratch, check + " --out out");
  INFO(run.out, run.err);
  CHECK(run.status == expected["status"].integer);
  if (run.status != expected["status"].integer) return;
  CHECK(scratch.snapshot(split(path, '/').front()) == before);
  for (const std::string& text : words_of(expected["prints"]))
    CHECK_MESSAGE(contains(run.out + run.err, text), "should print: ", text);
  if (run.status == 2) return;
  compare_findings(scratch, expected);
  if (!of_machine) compare_files(scratch, expected);
  if (command != "check" || expected["group"].text == "smoke") return;
  // Only the samples of containers are taken from the shards. Those of other layouts are read again by the merge.
  const bool has_containers =
      is_one_of(read_json(scratch, "out/summary.json")["layout"].text, {"webdataset", "parquet"});
  if (has_containers || starts_cold) compare_with_shards(scratch, check, run.status);
}

TEST_CASE("datasets get the verdicts of tests/cases, whatever the jobs, the cache and the shards" *
          doctest::test_suite("cases")) {
  for (const Value* expected : cases_to_run([](const Value& /*any*/) { return true; })) {
    SUBCASE(title_of(*expected).c_str()) { run_case(*expected); }
  }
}

TEST_CASE("a case that only restates its base does not count as changing it") {
  const auto changes = [](const std::string& text) { return changes_its_base(parse_yaml(text).value); };
  CHECK(!changes("{base: rows, flags: --num-classes 3}"));
  CHECK(!changes("{base: rows, files: {p0.png: '@png'}, run: 'true'}"));
  CHECK(!changes("{machine: {uid: 1000}}"));
  CHECK(changes("{base: rows, files: {p0.png: '@png 10 10'}}"));
  CHECK(changes("{base: rows, run: rm p0.png}"));
  CHECK(changes("{base: rows, folder: other}"));
  CHECK(changes("{machine: {uid: 1001}}"));
}

TEST_CASE("every rule has a case that fires it and a near miss that spares it") {
  std::set<std::string> fired;
  std::set<std::string> spared;
  for (const Value& test_case : all_cases()) {
    // A run that ends with status 2 has no findings to compare.
    if (test_case["status"].integer == 2) continue;
    for (const std::string& rule : words_of(test_case["fires"])) fired.insert(rule);
    const std::vector<std::string> rules = words_of(test_case["spares"]);
    const bool adds_a_rule =
        std::ranges::any_of(rules, [&](const std::string& rule) { return !spared.contains(rule); });
    if (adds_a_rule && changes_its_base(test_case)) spared.insert(rules.begin(), rules.end());
  }
  const Scratch scratch;
  const std::string manual = shell(scratch, "datavet explain --markdown").out;
  CHECK_MESSAGE(manual == project_file("docs/rules.md"), "run: build/bin/datavet explain --markdown > docs/rules.md");
  std::set<std::string> rules;
  bool is_tested_elsewhere = false;
  for (const std::string_view line : split_lines(manual)) {
    // tests/loaders asks the same of the rules of `trace`, and tests/integration/test_frozen.py of those about commits.
    if (line.starts_with("## "))
      is_tested_elsewhere = is_one_of(line, {"## Your own loader", "## What a commit changed"});
    if (!line.starts_with("| `") || is_tested_elsewhere) continue;
    const std::string rule(split(line, '`')[1]);
    rules.insert(rule);
    CHECK_MESSAGE(fired.contains(rule), "no case fires ", rule);
    CHECK_MESSAGE(spared.contains(rule), "no case that changes its base spares ", rule);
  }
  for (const Value& test_case : all_cases()) {
    for (const char* key : {"fires", "spares"}) {
      for (const std::string& rule : words_of(test_case[key]))
        CHECK_MESSAGE(rules.contains(rule), title_of(test_case), " names ", rule, ", which is no rule");
    }
  }
}

}  // namespace
}  // namespace datavet::test
