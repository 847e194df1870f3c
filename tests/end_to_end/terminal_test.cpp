#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "output/symptoms.hpp"
#include "support/cases.hpp"
#include "support/doctest.hpp"
#include "support/program.hpp"

// What a person reads in the terminal.
namespace datavet::test {
namespace {

/// Two rules with errors, one with a warning and one with a note.
void write_faulty_yolo(const Scratch& scratch) {
  write_base(scratch, "yolo");
  for (int n = 0; n < 5; ++n) scratch.write(fmt::format("set/labels/train/gone{}.txt", n), "0 0.5 0.5 0.4 0.4\n");
  scratch.write("set/images/train/page.png", "<html></html>");
  scratch.write("set/labels/train/page.txt", "0 0.5 0.5 0.4 0.4\n");
  scratch.write("set/labels/train/p0.txt", "7 0.5 0.5 0.4 0.4\n");
  scratch.write("set/labels/train/p1.txt", "0 0.5 0.5 0.4 0.4\n1 0.2 0.2 0.1 0.1\n1 0.2 0.2 0.1 0.1\n");
}

std::string last_line(const std::string& text) { return std::string(split_lines(text).back()); }

TEST_CASE("the errors come last, and the command after them makes a dataset that passes") {
  const Scratch scratch;
  write_faulty_yolo(scratch);
  const std::string out = expect_run(scratch, "datavet check set --set tiny-image=off --jobs 1 --fail-on error", 1).out;
  INFO(out);
  CHECK(std::ranges::count(out, '\n') < 24);
  CHECK(out.find("\nnote: ") < out.find("\nwarning: "));
  CHECK(out.find("\nwarning: ") < out.find("\nerror: "));
  CHECK(out.rfind("\nerror: ") < out.find("Errors: label-out-of-range and not-an-image."));
  CHECK(contains(out, "findings.jsonl has 4 more"));
  CHECK(contains(out, "labels/train/p0.txt:1: "));
  CHECK(contains(out, "0 'cat' (2) and 1 'dog' (3)"));
  REQUIRE(last_line(out) == "Next: datavet fix set --set tiny-image=off --to set-fixed");
  expect_run(scratch, last_line(out).substr(6), 0, "PASSED");
}

TEST_CASE("--verbose shows every finding, and --quiet only the verdict") {
  const Scratch scratch;
  write_faulty_yolo(scratch);
  const std::string verbose = expect_run(scratch, "datavet check set --verbose", 1, "gone4.txt").out;
  CHECK_FALSE(contains(verbose, "findings.jsonl"));
  const std::string quiet = expect_run(scratch, "datavet check set --quiet", 1).out;
  CHECK(quiet.starts_with("FAILED 4 samples"));
  CHECK(split_lines(quiet).size() == 2);
}

TEST_CASE("on a narrow screen a warning and a note are cut at its edge, and an error is not") {
  const Scratch scratch;
  write_faulty_yolo(scratch);
  const std::string out =
      shell(scratch, "TERM=xterm NO_COLOR=1 script -qc 'stty cols 60; datavet check set 2>/dev/null' /dev/null").out;
  INFO(out);
  CHECK(contains(out, "Correct the label"));
  for (const std::string_view line : split_lines(out)) {
    if (line.starts_with("note") || line.starts_with("warning")) CHECK(replace_all(line, "…", ".").size() <= 60);
  }
  CHECK(contains(out, "\nwarning"));
}

TEST_CASE("no fix is suggested that would be refused") {
  const Scratch scratch;
  write_base(scratch, "rows");
  const Run run = expect_run(scratch, "datavet check set --num-classes 1", 1);
  CHECK(last_line(run.out).starts_with("Next: datavet explain "));
  CHECK(shell(scratch, "datavet fix set --num-classes 1 --to copy").status == 2);
}

TEST_CASE("PASSED mentions a leak, and the next command removes it") {
  const Scratch scratch;
  write_base(scratch, "folders");
  CHECK_FALSE(contains(expect_run(scratch, "datavet check set", 0).out, "Next:"));
  scratch.write("set/train/cat/again.png", scratch.read("set/val/cat/p0.png"));
  const Run run = expect_run(scratch, "datavet check set", 0, "1 warning, with leaks between splits, in");
  CHECK_FALSE(contains(expect_run(scratch, last_line(run.out).substr(6), 0).out, "leaks"));
}

TEST_CASE("git does not see the default folder of results, and sees one that was named") {
  const Scratch scratch;
  write_base(scratch, "folders");
  const Run run = shell(
      scratch, "git init -q; datavet check set --quiet; datavet check set --quiet --out named; git status --short");
  CHECK(contains(run.out, "?? named/"));
  CHECK_FALSE(contains(run.out, "datavet-out"));
}

TEST_CASE("a dry run names a file that leaves once") {
  const Scratch scratch;
  write_base(scratch, "folders");
  scratch.write("set/train/cat/page.png", "<html></html>");
  const std::string out =
      expect_run(scratch, "datavet fix set --in-place --dry-run", 0, "leave out 1 of 9 samples: ").out;
  CHECK(out.find("page.png") == out.rfind("page.png"));
  CHECK(contains(out, "page.png"));
}

TEST_CASE("explain takes a message, a file or the input, and puts the last error first") {
  const Scratch scratch;
  scratch.write(
      "log.txt",
      "Corrupt JPEG data: 2 extraneous bytes\r\nRuntimeError: CUDA error: device-side\r\n  assert\u00a0triggered\r\n");
  const std::string out = expect_run(scratch, "datavet explain log.txt", 0, "--num-classes").out;
  CHECK(out.starts_with("A label out of range"));
  CHECK(contains(out, "corrupt-image"));
  CHECK(shell(scratch, "datavet explain - < log.txt").out == out);
  expect_run(scratch, "datavet explain OSError: image file is truncated", 0, "truncated-image");
  expect_run(scratch, "datavet explain 'ZeroDivisionError: division by zero'", 0, "does not know this error");
  expect_run(scratch, "datavet explain gone.log", 2, "there is no file 'gone.log'");
}

TEST_CASE("every symptom names rules and flags that exist") {
  const Scratch scratch;
  const std::string manual = shell(scratch, "datavet explain").out;
  const std::string help = shell(scratch, "datavet check --help").out;
  for (const Symptom& symptom : all_symptoms()) {
    INFO(symptom.name);
    for (const std::string_view rule : symptom.rules) CHECK(contains(manual, fmt::format("  {} ", rule)));
    for (const std::string_view phrase : symptom.phrases) CHECK(std::ranges::count(symptoms_in(phrase), &symptom) == 1);
    for (const std::string_view command : symptom.commands) {
      for (const std::string_view word : split_words(command, " ")) {
        if (word.starts_with("--")) CHECK(contains(help, word));
      }
    }
  }
}

}  // namespace
}  // namespace datavet::test
