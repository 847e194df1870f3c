#include <algorithm>

#include "base/file.hpp"
#include "base/parse/json.hpp"
#include "judge/judge.hpp"
#include "model/settings/profile.hpp"
#include "pipeline/part_queue.hpp"
#include "pipeline/sample_store.hpp"
#include "pipeline/stages.hpp"
#include "source/folder_source.hpp"
#include "support/doctest.hpp"
#include "support/memory_dataset.hpp"
#include "support/program.hpp"
#include "support/scratch.hpp"

namespace datavet::test {
namespace {

using Names = std::vector<std::string>;

/// Tar file N has N + 1 samples, whose keys are "N-0", "N-1" and so on.
Files tar_files(int count) {
  Files files;
  for (int number = 0; number < count; ++number) {
    Files members;
    for (int key = 0; key <= number; ++key) members[fmt::format("{}-{}.png", number, key)] = "bytes";
    files[fmt::format("{}.tar", number)] = tar_of(members);
  }
  return files;
}

TEST_CASE("a finding's values are the numbers and names of its arguments, whatever its words") {
  Findings findings;
  const Rule& rule = find_rule("missing-label");
  report(findings, rule, "{} has {} in row 1", "the split 'val'", "3 classes");
  report(findings, rule, "there are {1} in {0}", "'val'", 3);
  report(findings, rule, "it repeats {}", "line 12");
  CHECK(findings[0].values == Names{"'val'", "3"});
  CHECK(findings[1].values == findings[0].values);
  CHECK(findings[2].values.empty());
}

TEST_CASE("a share of tar files has only its own parts") {
  const auto layout = open_in_memory(tar_files(5));
  Names keys;
  for (const auto& part : layout->parts({.index = 1, .count = 2})) {
    for (Sample sample; part->next(sample); sample = {}) keys.push_back(sample.origin.key);
  }
  CHECK(keys == Names{"1-0", "1-1", "3-0", "3-1", "3-2", "3-3"});
}

TEST_CASE("the store gives samples in input order, in whatever order their batches were read") {
  const auto layout = open_in_memory(tar_files(4));
  const Parts parts = layout->parts({});
  std::vector<Part*> to_read;
  for (const auto& part : parts) to_read.push_back(part.get());
  PartQueue queue(to_read, 2);
  std::vector<std::pair<std::uint32_t, std::vector<Sample>>> batches;
  std::vector<Sample> samples;
  while (const Part* part = queue.read_batch(2, samples).part) batches.emplace_back(part->number, samples);
  CHECK(queue.progress() == doctest::Approx(1));

  const Scratch scratch;
  SampleStore store(scratch.path());
  std::ranges::reverse(batches);
  for (const auto& [part, batch] : batches) store.add(part, batch);
  store.finish();
  Names keys;
  store.for_each(2, [&](const Sample& sample) {
    CHECK(sample.index == keys.size());
    keys.push_back(sample.origin.key);
  });
  CHECK(keys == Names{"0-0", "1-0", "1-1", "2-0", "2-1", "2-2", "3-0", "3-1", "3-2", "3-3"});
}

/// All that the rules say, given a survey that was merged from batches of this size.
Names messages_with_batches_of(std::size_t size, const Files& files) {
  const Settings settings;
  const auto layout = open_in_memory(files, settings);
  std::vector<Sample> samples = read_samples(*layout);
  Survey whole;
  for (std::size_t first = 0; first < samples.size(); first += size) {
    Survey batch;
    for (std::size_t i = first; i < std::min(first + size, samples.size()); ++i) batch.add(samples[i], layout->dataset);
    REQUIRE(whole.has_room_for(batch));
    whole.merge(batch);
  }
  whole.finish(layout->dataset, settings);

  const Context context{layout->dataset, settings, whole};
  Names messages;
  for (const Finding& finding : examine_dataset(context)) messages.push_back(finding.what);
  for (Sample& sample : samples) {
    for (const Finding& finding : examine(context, sample).findings) messages.push_back(finding.what);
  }
  return messages;
}

TEST_CASE("a merged survey does not depend on where its batches end") {
  const Files files{{"train/a.png", ""},
                    {"test/a.png", ""},
                    {"train/metadata.jsonl", R"({"file_name": "a.png", "label": 1, "size": 1}
{"file_name": "a.png", "label": 2, "size": "big", "box": {"x": 1}}
{"file_name": "a.png", "label": 3, "size": 2, "box": {"x": 1, "y": [1, 2]}}
)"},
                    {"test/metadata.jsonl", R"({"file_name": "a.png", "label": "2", "size": 1.5}
{"file_name": "a.png", "label": 1, "extra": true}
)"}};
  const Names in_one_batch = messages_with_batches_of(5, files);
  REQUIRE(in_one_batch.size() > 5);
  for (std::size_t size = 1; size < 5; ++size) CHECK(messages_with_batches_of(size, files) == in_one_batch);
}

TEST_CASE("surveys are not merged where that could pass the limit on keys") {
  const auto survey_of_keys = [](std::size_t first, std::size_t count) {
    Sample sample{.row = {.kind = Value::Kind::object}};
    for (std::size_t key = first; key < first + count; ++key)
      sample.row.items.push_back({.kind = Value::Kind::integer, .key = std::to_string(key)});
    Survey survey;
    survey.add(sample, Dataset());
    return survey;
  };
  const Survey nearly_full = survey_of_keys(0, Column::most_members - 2);
  CHECK(nearly_full.has_room_for(survey_of_keys(Column::most_members, 1)));
  CHECK(!nearly_full.has_room_for(survey_of_keys(Column::most_members, 3)));
}

TEST_CASE("the stages after observe need only a description and a store of samples") {
  const Scratch scratch;
  make_folders(scratch.path("set"));
  const Settings settings{.num_classes = 2, .jobs = 1, .no_cache = true};
  const Dataset description{.root = scratch.path("set"),
                            .layout = "own",
                            .profile = load_profile(settings, "plain"),
                            .classes = {.count = 2}};
  Check check(description.root, settings, description, std::make_shared<FileTree>(folder_source(), description.root));

  std::vector<Sample> samples;
  for (const int label : {0, 1, 2}) {
    samples.push_back({.index = samples.size(),
                       .origin = {.source = "loader", .line = samples.size() + 1},
                       .labels = {parse_json(std::to_string(label)).value}});
  }
  OutFolder out(scratch.path("out"));
  SampleStore store(out.staging());
  store.add(0, samples);
  store.finish();
  ImageTools tools(description.root, check.settings);
  const Summary summary = judge_and_publish(check, store, tools, out, [](std::string_view, std::uint64_t, double) {});
  CHECK(!summary.passed);
  const std::vector<Value> quarantined = read_json_lines(scratch, "out/quarantine.jsonl");
  REQUIRE(quarantined.size() == 1);
  CHECK(quarantined[0]["line"].integer == 3);
  CHECK(quarantined[0]["rules"].items.at(0).text == "label-out-of-range");
}

}  // namespace

}  // namespace datavet::test
