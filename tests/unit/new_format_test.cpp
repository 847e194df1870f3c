#include <array>

#include "base/parse/json.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "judge/judge.hpp"
#include "layout/engine/annotations.hpp"
#include "layout/engine/paired.hpp"
#include "layout/engine/pairing.hpp"
#include "layout/engine/rows.hpp"
#include "support/doctest.hpp"
#include "support/memory_dataset.hpp"
#include "support/scratch.hpp"

// Two formats that datavet does not have, each a detector and one function.
namespace datavet::test {
namespace {

std::optional<Reading> detect_marks(Location& location) {
  const auto files = find_label_files(location, "json", [](std::string_view /*path*/, const Excerpt& excerpt) {
    return contains(excerpt.start, "\"marks\"");
  });
  if (files.empty()) return std::nullopt;
  Reading reading = reading_of_label_files(location, "marks", "plain");
  reading.pairs = pair_with_images(location, *reading.tree, files);
  return reading;
}

void parse_marks(const Layout& layout, const Pair& pair, Sample& sample) {
  if (pair.partner == nullptr) return report_unlabelled(sample);
  if (!read_side_file(*layout.tree, pair.partner->path, layout.encoding, sample)) return;
  sample.syntax = Syntax::json;
  const ParsedJson json = parse_json(sample.record);
  if (!json.error.empty()) report_malformed_label_file(sample.findings, json.error);
  for (const Value& mark : json.value["marks"].items) {
    Annotation& annotation = sample.annotations.emplace_back(Annotation{.category = class_named(mark["name"])});
    read_box(mark["box"], annotation, sample);
  }
}

std::optional<Reading> detect_votes(Location& location) {
  const auto tree = location.tree(location.folder);
  if (tree->file("votes.jsonl") == nullptr) return std::nullopt;
  return Reading{.tree = tree,
                 .dataset = {.layout = "votes", .records_name_images = true},
                 .labels = LabelForm::manifests,
                 .indexes = {IndexEntry::at("votes.jsonl", IndexEntry::Notation::json)}};
}

void read_vote(const Layout& layout, const Manifest& /*manifest*/, Sample& sample) {
  locate(*layout.tree, {}, sample.row["shown"], "shown", sample);
  sample.labels.push_back(sample.row["winner"]);
}

constexpr auto new_formats = std::to_array<LayoutFormat>({
    {"marks", "a JSON file with `marks` for each image", detect_marks, open_paired<parse_marks>},
    {"votes", "votes.jsonl", detect_votes, open_rows<read_vote>},
});

/// Judges a dataset of images of 64 by 48 pixels, and writes clean/. Returns the rules that fired.
std::string check_new_format(const Files& files, const Settings& settings, const Scratch& scratch) {
  const auto layout = open_dataset(memory_source(files), std::string(memory_root), settings, {}, new_formats);
  std::vector<Sample> samples = read_samples(*layout);
  Survey survey;
  for (Sample& sample : samples) {
    for (ImageFile& image : sample.images) image.facts = healthy_png();
    survey.add(sample, layout->dataset);
  }
  survey.finish(layout->dataset, settings);
  const Context context{layout->dataset, settings, survey};
  const auto writer = layout->writer({scratch.path("clean"), Purpose::check, layout->findings});
  Findings found;
  for (Sample& sample : samples) {
    const Verdict verdict = judge(layout->dataset.profile, sample, examine(context, sample).findings);
    found.insert(found.end(), verdict.findings.begin(), verdict.findings.end());
    writer->add(sample, verdict);
  }
  writer->finish();
  return rules_of(found);
}

TEST_CASE("a new format with a file for each image gets the rules, the repairs and a writer") {
  const std::string sound = R"({"marks": [{"name": "cat", "box": [1, 2, 30, 40]}]})";
  const Files files{{"a.png", ""}, {"a.json", "\xEF\xBB\xBF" + sound},
                    {"b.png", ""}, {"b.json", R"({"marks": [{"name": "cat", "box": [1, 2, 30]}]})"},
                    {"c.png", ""}, {"c.json", R"({"marks": [)"},
                    {"d.png", ""}};
  const Scratch scratch;
  CHECK(check_new_format(files, {}, scratch) ==
        "byte-order-mark malformed-annotation malformed-label-file unlabelled-image");
  CHECK(scratch.snapshot("clean") == Files{{"a.json", sound}});
}

TEST_CASE("a new format of rows gets them too") {
  const Files files{{"a.png", ""}, {"b.png", ""}, {"c.png", ""}, {"votes.jsonl", R"({"shown": "a.png", "winner": 0}
{"shown": "b.png", "winner": 2}
{"shown": "C.png",  "winner": 1}
)"}};
  const Scratch scratch;
  CHECK(check_new_format(files, {.num_classes = 2}, scratch) == "label-out-of-range path-spelling");
  CHECK(scratch.read("clean/votes.jsonl") == R"({"shown": "a.png", "winner": 0}
{"shown": "c.png",  "winner": 1}
)");
}

}  // namespace
}  // namespace datavet::test
