#include <fmt/core.h>
#include <unistd.h>

#include <csignal>

#include "base/text.hpp"
#include "support/cases.hpp"
#include "support/doctest.hpp"
#include "support/pictures.hpp"
#include "support/program.hpp"

namespace datavet::test {
namespace {

const std::string cache_file = ".cache/datavet/facts-1.sqlite";

/// How many images were "unchanged/known by content/probed".
std::string check(const Scratch& scratch, const std::string& flags = "", const std::string& before = "") {
  const Run run = shell(scratch, before + " datavet check set --out out " + flags);
  REQUIRE_MESSAGE(run.status < 2, run.err);
  const Value cache = read_json(scratch, "out/summary.json")["cache"];
  return cache["unchanged"].text + "/" + cache["same_content"].text + "/" + cache["probed"].text;
}

void write_many(const Scratch& scratch, int count) {
  std::string rows;
  for (int i = 0; i < count; ++i) {
    scratch.write(fmt::format("set/images/{}.png", i), picture(i, 16, 16));
    rows += fmt::format("{{\"file_name\": \"images/{}.png\"}}\n", i);
  }
  scratch.write("set/metadata.jsonl", rows);
}

TEST_CASE("a second run decodes only what changed") {
  const Scratch scratch;
  write_base(scratch, "rows");
  CHECK(check(scratch) == "0/0/3");
  const std::string findings = scratch.read("out/findings.jsonl");
  // A file's identity counts once it is two seconds old.
  usleep(2'100'000);
  CHECK(check(scratch) == "0/3/0");
  CHECK(check(scratch) == "3/0/0");
  CHECK(scratch.read("out/findings.jsonl") == findings);
  CHECK(check(scratch, "--num-classes 2 --rules strict") == "3/0/0");
  CHECK(check(scratch, "--no-cache") == "0/0/3");

  const std::string edit =
      "touch -r set/p1.png time && printf xxxx | dd of=set/p1.png bs=1 seek=99 conv=notrunc && touch -r time "
      "set/p1.png;";
  CHECK(check(scratch, "", edit) == "2/0/1");
  CHECK(scratch.read("out/damaged.txt") == "p1.png\n");
  CHECK(check(scratch, "", "mv set old && cp -r old set;") == "0/3/0");
  CHECK(scratch.read("out/damaged.txt") == "p1.png\n");
}

TEST_CASE("the cache does not pass an image that this user may not read") {
  // Only root can fill the cache with a file that it then may not read, without changing the file.
  if (getuid() != 0) return;
  const Scratch scratch;
  write_base(scratch, "rows");
  CHECK(check(scratch, "", "chmod 0 set/p1.png; sleep 2.1;") == "0/0/3");
  CHECK(check(scratch, "", "setpriv --bounding-set=-dac_override,-dac_read_search") == "0/2/0");
  CHECK(scratch.read("out/quarantine.txt") == "p1.png\n");
}

TEST_CASE("a run sees only what it asked for") {
  const Scratch scratch;
  write_base(scratch, "rows");
  scratch.write("set/p1.png", stripes({7}));
  for (const bool fast : {true, false, true}) {
    check(scratch, fast ? "--fast" : "");
    CHECK(contains(scratch.read("out/findings.jsonl"), "constant-image") == !fast);
  }
  check(scratch, "--fast --set constant-image=error");
  CHECK(scratch.read("out/quarantine.txt") == "p1.png\n");
}

TEST_CASE("facts from another decoder are not used, and a crash is not remembered") {
  const Scratch scratch;
  write_base(scratch, "rows");
  scratch.write("set/p0.png", "segfault");
  scratch.write("set/p1.png", "no picture");
  CHECK(check(scratch, "", "DATAVET_WORKER=$BUILD/tests/faulty-worker") == "0/0/3");
  CHECK(check(scratch, "", "DATAVET_WORKER=$BUILD/tests/faulty-worker").ends_with("/1"));
  CHECK(check(scratch) == "0/0/3");
  CHECK(scratch.read("out/damaged.txt") == "p0.png\np1.png\n");
}

TEST_CASE("a damaged or unusable cache changes nothing") {
  const Scratch scratch;
  write_many(scratch, 40);
  scratch.write("set/images/3.png", "no picture");
  check(scratch);
  const std::string findings = scratch.read("out/findings.jsonl");
  const std::string sound = scratch.read(cache_file);
  std::vector<std::string> damaged{"", "no database at all, whatever its name says", sound.substr(0, sound.size() / 2)};
  for (const std::size_t stride : {7, 61, 509}) {
    damaged.push_back(sound);
    for (std::size_t at = 8192 + stride; at < sound.size(); at += stride) damaged.back()[at] ^= 1;
  }
  for (const std::string& bytes : damaged) {
    scratch.write(cache_file, bytes);
    check(scratch);
    CHECK(scratch.read("out/findings.jsonl") == findings);
  }
  scratch.write(cache_file, damaged[1]);
  check(scratch);
  CHECK(check(scratch).ends_with("/0"));

  scratch.write("a-file", "");
  const Run run = shell(scratch, "datavet check set --out out --cache-dir a-file/cache");
  CHECK(contains(run.err, "without the cache"));
  CHECK(scratch.read("out/findings.jsonl") == findings);
  CHECK(shell(scratch, "datavet check set --cache-dir set/cache").status == 2);
}

TEST_CASE("an interrupted run keeps its finished work") {
  const Scratch scratch;
  write_many(scratch, 30);
  scratch.write("set/images/29.png", "hang");
  const std::string worker = "DATAVET_WORKER=$BUILD/tests/faulty-worker ";
  Background run(scratch, worker + "exec datavet check set --jobs 1");
  REQUIRE(eventually([&] { return scratch.has("hanging"); }));
  kill(run.id(), SIGINT);
  run.finish();
  scratch.write("set/images/29.png", "sound");
  check(scratch, "", worker);
  CHECK(read_json(scratch, "out/summary.json")["cache"]["probed"].integer < 30);
}

TEST_CASE("runs can share a cache") {
  const Scratch scratch;
  write_many(scratch, 300);
  // Each run is awaited by its id, because `wait -n` overlooks a run that has already ended.
  const std::string three_at_once =
      "for i in 1 2 3; do datavet check set --out out$i & ids[i]=$!; done; "
      "wait ${ids[1]} && wait ${ids[2]} && wait ${ids[3]}";
  CHECK(shell(scratch, three_at_once).status == 0);
  CHECK(check(scratch).ends_with("/0"));
}

TEST_CASE("the cache keeps to its limit, and can be shown and cleared") {
  const Scratch scratch;
  write_many(scratch, 1500);
  check(scratch, "--cache-size 40K");
  CHECK(scratch.read(cache_file).size() <= 40 << 10);
  CHECK(!contains(shell(scratch, "datavet cache").out, "Entries  0\n"));
  scratch.write(".cache/datavet/mine.txt", "mine");
  CHECK(shell(scratch, "datavet cache clear").status == 0);
  CHECK(contains(shell(scratch, "datavet cache").out, "Entries  0\n"));
  CHECK(scratch.has(".cache/datavet/mine.txt"));
}

TEST_CASE("slow storage is read many files at a time, and failing storage blames no sample") {
  const Scratch scratch;
  write_many(scratch, 400);
  CHECK(check(scratch, "--jobs 1", with_faults("set/images", "FAULT_DELAY_US=5000 FAULT_LOG=waiters")) == "0/0/400");
  CHECK(std::stoi(scratch.read("waiters")) > 1);
  const Run run = shell(scratch, with_faults("set/images", "FAULT_ERRNO=5") + "datavet check set --no-cache");
  CHECK(run.status == 2);
  CHECK(contains(run.err, "Input/output error"));
}

}  // namespace
}  // namespace datavet::test
