#include <fmt/core.h>

#include "base/text.hpp"
#include "support/cases.hpp"
#include "support/doctest.hpp"
#include "support/pictures.hpp"
#include "support/program.hpp"

// What comes with the data is data: links, paths, a datavet.yaml that was only found, and a folder of results.
namespace datavet::test {
namespace {

constexpr std::string_view secret = "private-word";

/// Runs a command that writes to `out`, and requires that neither those files nor the terminal get the secret.
void expect_discreet(const Scratch& scratch, const std::string& command, int status, std::string_view words = "") {
  const Run run = expect_run(scratch, command, status, words);
  CHECK_MESSAGE(!contains(run.out + run.err, secret), command);
  CHECK_MESSAGE(shell(scratch, fmt::format("grep -rls -e {} out fixed datavet-out", secret)).out == "", command);
}

/// Moves a file of the dataset to the folder `store`, and leaves a link in its place.
void move_to_store(const Scratch& scratch, const std::string& path) {
  expect_run(scratch, fmt::format("mkdir -p store; mv set/{0} store/; ln -s $PWD/store/$(basename {0}) set/{0}", path),
             0);
}

TEST_CASE("text behind a link is checked, and reaches no result unless a flag names its place") {
  struct Linked {
    const char* base;
    const char* file;
    const char* edit;
    int status;
  };
  for (const auto& [base, file, edit, status] : {
           Linked{"captions", "p1.txt", "s/photo/private-word/", 0},
           Linked{"yolo", "labels/train/p1.txt", "1s/.*/private-word/", 1},
           Linked{"yolo", "data.yaml", "s/cat/private-word/", 0},
           Linked{"rows", "metadata.jsonl", "s/p1.png/private-word.png/", 1},
           Linked{"names", "metadata.jsonl", "s/cat/private-word/", 0},
           Linked{"coco", "coco.json", "s/dog/private-word/", 0},
           Linked{"voc-beside", "p1.xml", "s/<name>[a-z]*/<name>private-word/", 0},
       }) {
    INFO(std::string(base), " ", std::string(file));
    const Scratch scratch;
    write_base(scratch, base);
    expect_run(scratch, fmt::format("sed -i '{}' set/{}", edit, file), 0);
    move_to_store(scratch, file);
    expect_discreet(scratch, "datavet check set --out out", status, "--allow-outside store");
    CHECK(read_json(scratch, "out/summary.json")["outside"]["withheld"].text == "text");
    expect_discreet(scratch, "datavet check set --shard 0/1 --out out/shard", 2, "--allow-outside store");
    expect_discreet(scratch, "datavet fix set --to fixed --out out", 2, "--allow-outside store");
    expect_discreet(scratch, "datavet init set --print", 2, "--allow-outside store");

    expect_run(scratch, "datavet check set --out out --allow-outside store", status);
    CHECK(shell(scratch, "grep -rq private-word out").status == 0);
  }
}

TEST_CASE("a linked file of classes is not shown, and neither is an error that would quote a linked file") {
  const Scratch scratch;
  write_base(scratch, "rows");
  scratch.write("store/names", "private-word\nb\nc\n");
  expect_discreet(scratch, "ln -s ../store/names set/classes.txt; datavet check set", 0, "3 classes");
  scratch.write("store/table", "private-word,b\n1,2\n");
  expect_discreet(scratch, "rm set/{classes.txt,*.jsonl}; ln -s ../store/table set/metadata.csv; datavet check set", 2,
                  "the reason is not shown");
}

TEST_CASE("a link into the checkout's .git leads outside") {
  const Scratch scratch;
  write_base(scratch, "captions");
  scratch.write("set/.git/config", "token = private-word\n");
  expect_discreet(scratch, "ln -sf .git/config set/p0.txt; datavet check set", 0, "leads outside");
}

TEST_CASE("data.yaml cannot name another file as a list, or another folder to fix") {
  const Scratch scratch;
  write_base(scratch, "yolo");
  scratch.write("store/key.txt", "private-word\n");
  scratch.write("set/data.yaml",
                fmt::format("train: images/train\nval: {}\nnames: [a, b]\n", scratch.path("store/key.txt")));
  for (const char* path : {"set", "set/data.yaml"})
    expect_discreet(
        scratch,
        fmt::format(
            "datavet check {} --out ../$(basename $PWD)-out; s=$?; rm -rf out; mv ../$(basename $PWD)-out out; exit $s",
            path),
        1, "outside");

  write_base(scratch, "yolo", "mine");
  scratch.write("mine/images/train/p0.png", "cut");
  scratch.write("download/data.yaml",
                fmt::format("path: {}\ntrain: images/train\nval: images/val\nnames: [a, b]\n", scratch.path("mine")));
  const auto before = scratch.snapshot("mine");
  expect_run(scratch, "datavet fix download --in-place", 2, "lies outside that folder");
  CHECK(scratch.snapshot("mine") == before);
}

TEST_CASE("a linked store of images is checked and copied, and shown only if a flag names it") {
  const Scratch scratch;
  write_base(scratch, "rows");
  for (const char* image : {"p0.png", "p1.png", "p2.png"}) move_to_store(scratch, image);
  const auto has_thumbnail = [&] { return contains(scratch.read("datavet-out/report.html"), "base64,/9j"); };
  expect_run(scratch, "datavet check set --num-classes 2", 1, "The report does not show images that lie outside");
  CHECK(!has_thumbnail());
  CHECK(scratch.has("datavet-out/clean/metadata.jsonl"));
  expect_run(scratch, "datavet check set --num-classes 2 --allow-outside store", 1);
  CHECK(has_thumbnail());
  expect_run(scratch, "datavet fix set --num-classes 2 --to fixed && rm -r store && datavet check fixed", 0,
             "2 samples");
}

TEST_CASE("the stores of the hub's cache, git-annex and DVC are the dataset's own") {
  for (const auto& [folder, store] :
       {std::pair("datasets--org--name/snapshots/abc", "datasets--org--name/blobs"),
        std::pair("hub/datasets--org--name/snapshots/abc", "hub/blobs/ab"),
        std::pair("repo/data", "repo/.git/annex/objects/ab"), std::pair("repo/data", "repo/.dvc/cache/files")}) {
    const Scratch scratch;
    write_base(scratch, "rows", folder);
    expect_run(scratch, fmt::format("mkdir -p {1}; mv {0}/* {1}; ln -s $PWD/{1}/* {0}", folder, store), 0);
    expect_run(scratch, fmt::format("datavet check {} --num-classes 2", folder), 1, "the label 2 is out of range");
    CHECK(contains(scratch.read("datavet-out/report.html"), "base64,/9j"));
    expect_run(scratch, fmt::format("datavet fix {} --num-classes 2 --to fixed", folder), 0);
  }
}

TEST_CASE("a copy gets nothing from outside that no sample uses") {
  const Scratch scratch;
  write_base(scratch, "rows");
  scratch.write("store/private-word.txt", "private-word");
  scratch.write("store/photo.png", picture(99));
  scratch.write("other/key", "private-word");
  expect_run(scratch,
             "ln -s ../other/key set/notes.txt; ln -s ../store set/.extra; ln -s ../other set/more; ln -s "
             "metadata.jsonl set/.same",
             0);
  scratch.write("other/private-word.dat", "");
  expect_discreet(scratch, "datavet check set", 0);
  expect_discreet(scratch, "datavet fix set --to fixed", 0, "Not copied: 5 files outside the dataset");
  CHECK(shell(scratch, "ls -A fixed").out == ".same\nmetadata.jsonl\np0.png\np1.png\np2.png\n");
  expect_run(scratch, "datavet fix set --to whole --allow-outside other", 0, "Not copied: 2 files");
  CHECK(scratch.read("whole/notes.txt") == "private-word");
}

TEST_CASE("a datavet.yaml that was only found reads nothing outside the dataset") {
  const Scratch scratch;
  write_base(scratch, "rows");
  scratch.write("store/names.txt", "private-word\nb\nc\n");
  scratch.write("store/team.yaml", "private-word: 1\n");
  scratch.write("set/own.yaml", "extends: ../store/team.yaml\n");
  expect_run(scratch, "ln -s ../store/names.txt set/.names.txt", 0);
  for (const char* line :
       {"classes: ../store/names.txt", "classes: .names.txt", "colors: ../store/names.txt",
        "decisions: ../store/names.txt", "rules: ../store/team.yaml", "rules: own.yaml", "allow-outside: ../store",
        "classes: s3://bucket/names.txt", "baseline: s3://bucket/known"}) {
    scratch.write("set/datavet.yaml", line);
    // If it did fetch, it would find nobody at this address.
    expect_discreet(scratch, "AWS_ENDPOINT_URL=http://127.0.0.1:9 AWS_EC2_METADATA_DISABLED=true datavet check set", 2,
                    "pass --config set/datavet.yaml");
  }
  expect_discreet(scratch, "ln -sf ../store/team.yaml set/datavet.yaml; datavet check set", 2, "leads outside");
  expect_run(scratch, "rm set/datavet.yaml; echo 'classes: ../store/names.txt' > set/datavet.yaml", 0);
  expect_discreet(scratch, "datavet check set --num-classes 3", 0);
  expect_run(scratch, "datavet check set --config set/datavet.yaml --format json", 0, secret);
}

TEST_CASE("the datavet.yaml of the current folder reads that folder, but for its hidden files") {
  const Scratch scratch;
  write_base(scratch, "rows");
  scratch.write("names.txt", "a\nb\n");
  scratch.write(".env", "private-word\nb\nc\n");
  expect_run(scratch, "echo 'classes: names.txt' > datavet.yaml; datavet check set", 1, "label-out-of-range");
  expect_discreet(scratch, "echo 'classes: .env' > datavet.yaml; datavet check set", 2, "only found");
}

TEST_CASE("a datavet.yaml that was only found chooses no place to write, and asks for no repair") {
  const Scratch scratch;
  write_base(scratch, "yolo");
  scratch.write("set/datavet.yaml", "out: ../mine\ncache_dir: ../mine\n");
  expect_run(scratch, "datavet check set", 0, "Ignored: out (set/datavet.yaml:1) and cache_dir (set/datavet.yaml:2)");
  CHECK(!scratch.has("mine"));
  scratch.write("set/datavet.yaml", "baseline: ../mine\n");
  expect_run(scratch, "datavet check set --update-baseline", 2, "cannot make datavet write outside");
  CHECK(!scratch.has("mine"));

  scratch.write("set/labels/train/p0.txt", "0 0.5 0.5 0.4 0.4\n7 0.2 0.2 0.1 0.1\n");
  scratch.write("set/datavet.yaml", "repair: [drop-annotations]\n");
  expect_run(scratch, "datavet check set", 1);
  expect_run(scratch, "datavet fix set --to fixed", 2, "cannot ask for changes to labels or images");
  expect_run(scratch, "datavet fix set --to fixed --config set/datavet.yaml", 0, "Kept all 3 samples and repaired 1");
}

TEST_CASE("the dataset's datavet.yaml does not hide that of the current folder, and both are named") {
  const Scratch scratch;
  write_base(scratch, "rows");
  scratch.write("datavet.yaml", "num-classes: 2\n");
  scratch.write("set/datavet.yaml", "classes: [a, b, c]\nset: {tiny-image: off, constant-image: error}\n");
  expect_run(scratch, "datavet check set", 1, "Checking less, or forgiving more: tiny-image=off.");
  const Value settings = read_json(scratch, "datavet-out/summary.json")["settings"];
  REQUIRE(settings["files"].items.size() == 2);
  CHECK(settings["files"].items[0].text == "set/datavet.yaml");
  CHECK(settings["files"].items[1].text == "datavet.yaml");
}

TEST_CASE("results are not written through a link that came with a checkout") {
  for (const char* link : {"ln -s ../mine datavet-out/clean; datavet check set",
                           "rm -r datavet-out; ln -s mine datavet-out; datavet check set",
                           "ln -s ../mine datavet-out/shard-0; datavet check set --shard 0/1"}) {
    const Scratch scratch;
    write_base(scratch, "rows");
    scratch.write("mine/thesis.txt", "keep");
    scratch.write("datavet-out/.datavet-files", std::string("clean/thesis.txt") + '\0');
    const auto before = scratch.snapshot("mine");
    expect_run(scratch, link, 2, "is a link");
    CHECK(scratch.snapshot("mine") == before);
  }
}

TEST_CASE("neither are a copy and a backup, and an undo moves no file through one") {
  const Scratch scratch;
  write_base(scratch, "splits");
  scratch.write("mine/thesis.txt", "keep");
  const auto before = scratch.snapshot("mine");
  expect_run(scratch, "ln -s mine .fixed.datavet-partial; datavet fix set --to fixed", 2, "is a link");
  scratch.write("set/train/p1.png", "cut");
  expect_run(scratch, "ln -s mine set.datavet-backup; datavet fix set --in-place", 2, "is a link");
  expect_run(scratch, "rm set.datavet-backup; datavet fix set --in-place && rm -r set/train && ln -s ../mine set/train",
             0);
  expect_run(scratch, "datavet undo set", 2, "behind a link");
  CHECK(scratch.snapshot("mine") == before);
}

TEST_CASE("results and the cache are no more readable than the dataset") {
  const Scratch scratch;
  write_base(scratch, "rows", "home/set");
  const auto modes_after = [&](const std::string& change) {
    const std::string check = "datavet check home/set --num-classes 2 >/dev/null";
    return shell(scratch,
                 fmt::format("umask 022; chmod -R a+rX home; {}; {}; cd datavet-out; stat -c %a * | sort -u | xargs",
                             change, check))
        .out;
  };
  CHECK(modes_after(":") == "644 755\n");
  CHECK(modes_after("chmod 700 home") == "600 700\n");
  CHECK(modes_after("chmod 750 home/set") == "640 750\n");
  CHECK(modes_after("chmod 600 home/set/metadata.jsonl") == "600 700\n");
  CHECK(modes_after("chmod 600 home/set/p2.png") == "600 700\n");
  CHECK(modes_after("chmod 644 .cache/datavet/*") == "644 755\n");
  CHECK(shell(scratch, "stat -c %a .cache/datavet/*").out == "600\n");
}

TEST_CASE("a name stays on its line in a refusal, and is one word in a suggested command") {
  const Scratch scratch;
  scratch.write("set/a\n::error ##[error]b.parquet", "PAR1xxxxPARE");
  const Run refusal = expect_run(scratch, "datavet check set", 2, "a\\n::error");
  CHECK(split_lines(refusal.err).size() == 1);
  CHECK(!contains(refusal.err, "##["));

  write_base(scratch, "rows", "-a\tb");
  expect_run(scratch, "datavet check ./-a*/metadata.jsonl --num-classes 2", 1);
  const std::string page = scratch.read("datavet-out/report.html");
  CHECK(contains(page, R"("path": "$'./-a\\x09b/metadata.jsonl'")"));
  expect_run(scratch, R"(datavet fix $'./-a\x09b/metadata.jsonl' --num-classes 2 --to fixed)", 0);
}

}  // namespace
}  // namespace datavet::test
