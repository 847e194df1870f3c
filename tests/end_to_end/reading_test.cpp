#include <fmt/core.h>

#include "base/text.hpp"
#include "support/cases.hpp"
#include "support/doctest.hpp"
#include "support/pictures.hpp"
#include "support/program.hpp"

namespace datavet::test {
namespace {

/// Two folders with the same rare names and unrelated images, which may be pairs or classes.
void write_aligned_folders(const Scratch& scratch) {
  for (int i = 0; i < 6; ++i) {
    scratch.write(fmt::format("set/colour/shot_{}.png", 1000 + 37 * i), picture(i));
    scratch.write(fmt::format("set/heat/shot_{}.png", 1000 + 37 * i), picture(10 + i));
  }
}

TEST_CASE("the summary says how the reading was found, and each flag of a doubt settles it") {
  const Scratch scratch;
  write_aligned_folders(scratch);
  expect_run(scratch, "datavet check set --out out", 0, "In doubt");
  const Value reading = read_json(scratch, "out/summary.json")["reading"];
  CHECK(reading["basis"].text == "inferred");
  REQUIRE(reading["doubts"].items.size() == 1);
  const std::vector<std::string> flags = words_of(reading["doubts"].items.front()["flags"]);
  CHECK(flags.size() == 2);
  for (const std::string& flag : flags) {
    expect_run(scratch, "datavet check set --out out " + flag, 0, flag.substr(2));
    const Value told = read_json(scratch, "out/summary.json")["reading"];
    CHECK(told["basis"].text == "told");
    CHECK(told["doubts"].is(Value::Kind::list));
    CHECK(told["doubts"].items.empty());
  }
  expect_refusal(scratch, "datavet fix set --in-place --force --repair drop-duplicates", "the reading is in doubt");
}

TEST_CASE("init writes the reading, and a check by that file gives the same results") {
  for (const auto& [base, line] :
       {std::pair("masks", "masks: \"masks/{}.png\""), std::pair("pairs", "targets: \"target/{}.png\""),
        std::pair("rows", "label-column: label")}) {
    CAPTURE(base);
    const Scratch scratch;
    write_base(scratch, base);
    expect_run(scratch, "datavet check set --out inferred && datavet init set --config own.yaml", 0);
    CHECK(contains(scratch.read("own.yaml"), std::string("\n") + line));
    expect_run(scratch, "datavet check set --config own.yaml --out told", 0);
    CHECK(scratch.read("told/samples.jsonl") == scratch.read("inferred/samples.jsonl"));
  }
}

TEST_CASE("fix drops no image that has only moved, and relinks it when asked") {
  const Scratch scratch;
  write_base(scratch, "rows");
  REQUIRE(shell(scratch, "mkdir set/more; mv set/p1.png set/more").status == 0);
  expect_refusal(scratch, "datavet fix set --in-place", "--repair relink");
  expect_run(scratch, "datavet fix set --in-place --repair relink", 0, "3 kept");
  CHECK(contains(scratch.read("set/metadata.jsonl"), "\"more/p1.png\""));
}

TEST_CASE("excluded files are not checked, and a fix in place leaves them alone") {
  const Scratch scratch;
  write_base(scratch, "folders");
  scratch.write("set/train/cat/old/cut.png", picture(1).substr(0, 60));
  scratch.write("set/train/dog/a_vis.png", "no image");
  scratch.write("set/val/dog/cut.png", picture(2).substr(0, 60));
  expect_run(scratch, "datavet fix set --in-place --exclude train/cat/old --exclude '*_vis.png'", 0, "8 kept");
  CHECK(!scratch.has("set/val/dog/cut.png"));
  CHECK(scratch.has("set/train/cat/old/cut.png"));
  CHECK(scratch.has("set/train/dog/a_vis.png"));
}

TEST_CASE("images in a zip file beside their labels are fixed only in a copy") {
  const Scratch scratch;
  write_base(scratch, "pictures");
  scratch.write("set/p1.png", picture(1).substr(0, 60));
  scratch.write("set/train.csv", "image,label\np0.png,0\np1.png,1\np2.png,1\n");
  REQUIRE(shell(scratch, "cd set; python3 -m zipfile -c photos.zip *.png; rm *.png").status == 0);
  expect_refusal(scratch, "datavet fix set --in-place", "Use --to");
  expect_run(scratch, "datavet fix set --to copy", 0, "2 kept");
}

TEST_CASE("a settings file that is misnamed or mistyped is refused with the cause") {
  const Scratch scratch;
  write_base(scratch, "rows");
  scratch.write("set/datavet.yml", "num-classes: 1\n");
  expect_refusal(scratch, "datavet check set", "must be named datavet.yaml");
  scratch.write("set/datavet.yaml", "set:\n\tconstant-image: error\n");
  expect_refusal(scratch, "datavet check set", "datavet.yaml:2: the line is indented with a tab");
  scratch.write("set/datavet.yaml",
                "num-classes:\xc2\xa0"
                "2\nfast: true\n");
  expect_refusal(scratch, "datavet check set", "no-break space");
}

}  // namespace
}  // namespace datavet::test
