#include "model/sample.hpp"
#include "support/doctest.hpp"
#include "support/memory_dataset.hpp"

namespace datavet::test {
namespace {

/// The samples of a dataset, with the digests that the probe would give their images.
std::vector<Sample> probed_samples(const Files& files) {
  std::vector<Sample> samples = read_samples(*open_in_memory(files));
  for (Sample& sample : samples) {
    for (ImageFile& image : sample.images) image.content = digest_of(image.bytes ? *image.bytes : files.at(image.path));
  }
  return samples;
}

std::vector<Sample> rows_over_images(const std::string& name, const std::string& rows, const std::string& first = "A") {
  return probed_samples({{"a.png", first}, {"b.png", "B"}, {name, rows}});
}

TEST_CASE("a sample keeps its id and content when its row moves or is written in another format") {
  const auto before = rows_over_images("metadata.csv", "file_name,label\na.png,0\nb.png,1\n");
  const auto after = rows_over_images("metadata.jsonl", R"({"label": 1, "file_name": "b.png"}
{"label": 0, "file_name": "a.png"})");
  CHECK(before.at(0).id() != before.at(1).id());
  CHECK(before.at(0).id() == after.at(1).id());
  CHECK(before.at(0).content_digest() == after.at(1).content_digest());
}

TEST_CASE("new pixels change the content, and neither they nor a new label change the id") {
  const Sample before = rows_over_images("metadata.csv", "file_name,label\na.png,0\n").at(0);
  const Sample relabelled = rows_over_images("metadata.csv", "file_name,label\na.png,1\n").at(0);
  const Sample edited = rows_over_images("metadata.csv", "file_name,label\na.png,0\n", "other").at(0);
  CHECK(relabelled.id() == before.id());
  CHECK(relabelled.content_digest() == before.content_digest());

  CHECK(edited.id() == before.id());
  CHECK(edited.content_digest() != before.content_digest());
}

TEST_CASE("an embedded image has a locator, and its sample keeps its id in another shard") {
  const auto before = probed_samples({{"0.tar", tar_of({{"a.png", "A"}, {"b.png", "B"}})}});
  const auto after = probed_samples({{"0.tar", tar_of({{"x.png", "A"}})}, {"1.tar", tar_of({{"y.png", "B"}})}});
  CHECK(before.at(1).origin.kind == Origin::Kind::member);
  CHECK(after.at(1).images.at(0).locator.container == "1.tar");
  CHECK(before.at(1).id() == after.at(1).id());
  CHECK(before.at(1).id() != before.at(0).id());
}

}  // namespace
}  // namespace datavet::test
