#include "pipeline/shard/reread.hpp"

#include <algorithm>
#include <mutex>

#include "base/fail.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "base/wire.hpp"
#include "layout/layout.hpp"
#include "layout/rows/split_column.hpp"
#include "model/sample.hpp"
#include "pipeline/image_tools.hpp"
#include "pipeline/parallel.hpp"

namespace datavet::shard {
namespace {

/// A sample as it is read now, and as a shard stored it.
struct Pair {
  Sample now;
  StoredSample then;
};

[[noreturn]] void refuse_changed(std::string_view path) {
  fail("the shards are from other data: {} has changed since they ran. Run them again", quote(path));
}

[[noreturn]] void refuse_other_samples(std::uint64_t index) {
  fail(
      "the shards are from other data: from sample {} on, they do not hold the samples that the dataset has. It has "
      "changed, or the datavet that wrote them read it differently. Run them again",
      grouped(index + 1));
}

/// Sets the content of an image, or else the state that says why it has none.
void read_content(const Source& source, const std::string& path, ImageFile& image) {
  constexpr std::uint64_t large_file = 16 << 20;
  static std::mutex one_large_file;
  const FileIdentity identity = look_at_image(source, path, image);
  if (image.state != FileState::present) return;
  std::unique_lock lock(one_large_file, std::defer_lock);
  if (identity.size > large_file) lock.lock();
  std::string bytes(identity.size, '\0');
  if (read_image(source, path, identity, bytes.data(), image)) image.content = digest_of(bytes);
}

Stamp stamp_at(const StoredSample& stored, std::size_t image) {
  return image < stored.stamps.size() ? stored.stamps[image] : no_stamp;
}

bool is_unchanged(const FileTree& tree, ImageFile& now, const ImageFile& then, Stamp stamp) {
  if (now.state == FileState::present && now.bytes) {
    now.content = digest_of(*now.bytes);
  } else if (now.state == FileState::present) {
    const std::string path = tree.absolute(now.path);
    if (stamp != no_stamp && stamp == stamp_of(tree, now.path)) return true;
    read_content(tree.source(), path, now);
  }
  if (!was_read(then)) return now.state == then.state;
  return now.state == FileState::present && now.content == then.content;
}

bool has_same_files(const Sample& now, const Sample& then) {
  const auto is_same = [](const ImageFile& a, const ImageFile& b) {
    return a.path == b.path && a.is_mask == b.is_mask;
  };
  return std::ranges::equal(now.images, then.images, is_same);
}

bool has_same_text(const Sample& now, const Sample& then) {
  return now.record == then.record && now.broken == then.broken && wire::encode(now.row) == wire::encode(then.row) &&
         wire::encode(now.texts) == wire::encode(then.texts);
}

void take_facts(const FileTree& tree, const StoredSample& stored, Sample& now) {
  const Sample& then = stored.sample;
  if (!has_same_files(now, then)) refuse_other_samples(now.index);
  // Older versions parsed some records differently, so their text is not compared. The rules judge the current text.
  if (stored.version == format_version && !has_same_text(now, then)) refuse_changed(now.origin.source);
  for (std::size_t i = 0; i < now.images.size(); ++i) {
    ImageFile& image = now.images[i];
    const ImageFile& probed = then.images[i];
    const bool is_settled_by_layout = image.state != FileState::present;
    if (!is_unchanged(tree, image, probed, stamp_at(stored, i))) refuse_changed(image.path);
    if (is_settled_by_layout) continue;
    image.state = probed.state;
    image.detail = probed.detail;
    image.content = probed.content;
    image.facts = probed.facts;
  }
}

/// Reads the next batch of samples, and pairs each with its stored one. Clears `more` at the end of the dataset.
std::vector<Pair> next_pairs(SampleReader& reader, Sequence& stored, std::uint64_t& index, bool& more) {
  constexpr std::size_t most_samples = 4096;
  constexpr std::size_t most_bytes = 16 << 20;
  std::vector<Pair> pairs;
  for (std::size_t bytes = 0; pairs.size() < most_samples && bytes < most_bytes; ++index) {
    Sample now;
    more = reader.next(now);
    std::optional<StoredSample> then = stored.next();
    if (more != then.has_value()) refuse_other_samples(index);
    if (!then) break;
    bytes += then->sample.record.size();
    for (const ImageFile& image : now.images) bytes += image.bytes ? image.bytes->size() : 0;
    pairs.push_back({std::move(now), std::move(*then)});
  }
  return pairs;
}

}  // namespace

void require_same_image_files(const FileTree& tree, const StoredSample& stored) {
  for (std::size_t i = 0; i < stored.sample.images.size(); ++i) {
    const ImageFile& then = stored.sample.images[i];
    if (then.is_embedded()) continue;
    ImageFile now{.path = then.path};
    if (!is_unchanged(tree, now, then, stamp_at(stored, i))) refuse_changed(then.path);
  }
}

Findings reread(const Layout& layout, Sequence& stored, unsigned jobs, const std::function<void(Sample&)>& take) {
  SampleReader reader(layout);
  std::uint64_t index = 0;
  for (bool more = true; more;) {
    std::vector<Pair> pairs = next_pairs(reader, stored, index, more);
    // This mostly waits for storage, so it uses more threads than jobs.
    for_each_in_parallel(pairs.size(), 4 * jobs, [&](std::size_t i) {
      layout.complete(pairs[i].now);
      read_split_column(layout.split_column, pairs[i].now);
      take_facts(*layout.tree, pairs[i].then, pairs[i].now);
    });
    for (Pair& pair : pairs) take(pair.now);
  }
  return std::move(reader.findings);
}

}  // namespace datavet::shard
