#include <unistd.h>

#include "base/text.hpp"
#include "support/cases.hpp"
#include "support/doctest.hpp"
#include "support/program.hpp"

// The cache keeps the samples of tar and Parquet files, and never changes a result.
namespace datavet::test {
namespace {

/// A file's identity counts once it is two seconds old.
void let_files_age() { usleep(2'100'000); }

/// Checks `folder`/set into `folder`/out, and returns how many parts came from the cache.
std::int64_t parts_reused(const Scratch& scratch, const std::string& folder, const std::string& flags = "") {
  const Run run = shell(scratch, "cd " + folder + " && datavet check set --out out " + flags);
  REQUIRE_MESSAGE(run.status < 2, run.err);
  return read_json(scratch, folder + "/out/summary.json")["cache"]["parts_reused"].integer;
}

/// Three shards of two samples, of which the last image is truncated.
void write_shards(const Scratch& scratch, const std::string& folder) {
  write_base(scratch, "repository", folder + "/loose");
  REQUIRE(shell(scratch, "cd " + folder + R"(; mkdir set; cd loose; cp p0.png p5.png; truncate -s 70 p5.png
      for n in 0 1 2 3 4 5; do echo "{\"label\": $((n % 2)), \"kind\": 0}" >p$n.json; done
      for n in 0 2 4; do tar -cf ../set/$n.tar p$n.png p$n.json p$((n + 1)).png p$((n + 1)).json; done)")
              .status == 0);
}

void write_tables(const Scratch& scratch, const std::string& folder) {
  write_base(scratch, "repository", folder + "/set");
  REQUIRE(shell(scratch, "cd " + folder + "/set; make-tables").status == 0);
}

TEST_CASE("only the parts whose file or reading has changed are read again") {
  struct Change {
    bool is_of_tar;
    std::string command;
    std::int64_t reused;
    std::string flags;
  };
  const std::vector<Change> changes{
      {true, "true", 3},
      {true,
       "touch -r set/2.tar time; printf xxxx | dd of=set/2.tar bs=1 seek=600 conv=notrunc; touch -r time set/2.tar", 2},
      {true, "tar -cf set/0.tar -C loose p0.png p0.json", 2},
      {true, "cp set/4.tar set/1.tar", 3},
      {true, "rm set/2.tar", 2},
      {true, "true", 3, "--num-classes 1"},
      {true, "true", 0, "--label-column kind"},
      {true, "true", 0, "--split-column label"},
      {true, "true", 0, "--fast"},
      // The first samples say which members every sample must have.
      {true, "cd loose; for n in $(seq 9); do cp p0.png q$n.png; echo a >q$n.txt; done; tar -cf ../set/0.tar q*", 0},
      {false, "true", 3},
      {false, "cp set/data/test-00000-of-00001.parquet set/data/train-00001-of-00002.parquet", 2},
      {false, "rm set/README.md; mv set/data/test-00000-of-00001.parquet set/data/val-00000-of-00001.parquet", 2},
      {false, "sed -i 's/split: test/split: validation/' set/README.md", 2},
      {false, "true", 0, "--label-column none"},
  };
  const Scratch scratch;
  for (std::size_t i = 0; i < changes.size(); ++i)
    (changes[i].is_of_tar ? write_shards : write_tables)(scratch, std::to_string(i));
  let_files_age();
  for (std::size_t i = 0; i < changes.size(); ++i) {
    const Change& change = changes[i];
    CAPTURE(i);
    const std::string folder = std::to_string(i);
    CHECK(parts_reused(scratch, folder) == 0);
    REQUIRE(shell(scratch, "cd " + folder + "; " + change.command).status == 0);
    CHECK(parts_reused(scratch, folder, change.flags) == change.reused);
    const auto results = exact_results(scratch, folder + "/out");
    CHECK(parts_reused(scratch, folder, change.flags + " --no-cache") == 0);
    CHECK(exact_results(scratch, folder + "/out") == results);
  }
}

TEST_CASE("shards in a zip file are reused, a fix takes them too, and a lost batch is only a miss") {
  const Scratch scratch;
  write_shards(scratch, "plain");
  REQUIRE(shell(scratch, "mkdir -p zipped/set; python3 -m zipfile -c zipped/set/all.zip plain/set/*.tar").status == 0);
  let_files_age();
  CHECK(parts_reused(scratch, "zipped") == 0);
  CHECK(parts_reused(scratch, "zipped") == 3);

  CHECK(parts_reused(scratch, "plain", "--cache-dir ../own") == 0);
  const auto results = exact_results(scratch, "plain/out");
  const std::string lose_a_batch = R"sh(python3 -c "import sqlite3
with sqlite3.connect('own/facts-1.sqlite') as cache:
    cache.execute('DELETE FROM entries WHERE instr(value, ?)', [b'p3.png'])")sh";
  REQUIRE(shell(scratch, lose_a_batch).status == 0);
  CHECK(parts_reused(scratch, "plain", "--cache-dir ../own") == 2);
  CHECK(exact_results(scratch, "plain/out") == results);
  CHECK(shell(scratch,
              "datavet fix plain/set --to a --cache-dir own && datavet fix plain/set --to b --no-cache && diff -r a b")
            .status == 0);
}

TEST_CASE("a part is not kept if its file is young, if it names other files, or if the decoder has crashed") {
  const Scratch scratch;
  write_shards(scratch, "crash");
  write_shards(scratch, "young");
  write_base(scratch, "pictures", "paths/set");
  scratch.write("paths/set/features.json", R"({"image": {"_type": "Image"}})");
  scratch.write("paths/set/train.parquet.rows", R"({"image": {"bytes": "@p0.png", "path": null}}
{"image": {"bytes": null, "path": "p1.png"}}
)");
  REQUIRE(shell(scratch,
                "cd crash/loose; printf segfault >p2.png; tar -cf ../set/2.tar p2.*; cd ../../paths/set; make-tables")
              .status == 0);
  let_files_age();
  for (int run = 0; run < 2; ++run) {
    CHECK(parts_reused(scratch, "paths") == 0);
    shell(scratch, "DATAVET_WORKER=$BUILD/tests/faulty-worker datavet check crash/set --out out");
    CHECK(contains(scratch.read("out/findings.jsonl"), "decoder-crash"));
    CHECK(read_json(scratch, "out/summary.json")["cache"]["parts_reused"].integer == 2 * run);
  }
  // On a very slow machine, the file may be old enough by the time that it is read.
  REQUIRE(shell(scratch, "touch young/set/0.tar; datavet check young/set --out out").status == 1);
  const bool was_young = read_json(scratch, "out/summary.json")["seconds"].number < 1.5;
  if (was_young) CHECK(parts_reused(scratch, "young") == 2);
}

}  // namespace
}  // namespace datavet::test
