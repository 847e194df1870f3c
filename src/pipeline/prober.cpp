#include "pipeline/prober.hpp"

#include "base/fail.hpp"
#include "base/path.hpp"
#include "base/stopwatch.hpp"
#include "pipeline/image_tools.hpp"

namespace datavet {
namespace {

constexpr std::uint64_t group_bytes = 8 << 20;

}  // namespace

/// An image whose facts are still needed.
struct Prober::Wanted {
  ImageFile* image = nullptr;
  std::string path;
  image::Request request;
  FileIdentity identity;
  std::optional<Digest> identity_key;
  std::uint64_t offset = 0;  ///< In the buffer.

  bool was_read = false;
};

bool RecentFiles::recall(ImageFile& image) {
  const std::uint64_t hash = hash64(image.path);
  const std::lock_guard lock(mutex_);
  const auto slot = slots_.find(hash);
  if (slot == slots_.end() || slot->second.path != image.path || image.is_mask) return false;
  image.content = slot->second.content;
  image.facts = slot->second.facts;
  return true;
}

void RecentFiles::keep(const ImageFile& image) {
  if (image.state != FileState::present || image.is_mask) return;
  const std::uint64_t hash = hash64(image.path);
  const std::lock_guard lock(mutex_);
  // Only a file that comes a second time is worth copying. Each has two places, so that two seldom displace each other.
  std::uint64_t& first = seen_[hash % most_files];
  std::uint64_t& second = seen_[(hash >> 32) % most_files];
  const bool has_come = first == hash || second == hash;
  first = hash;
  second = hash;
  if (!has_come) return;
  if (slots_.size() == most_files) slots_.clear();
  slots_[hash] = {image.path, image.content, image.facts};
}

std::unique_ptr<worker::SharedBuffer> Prober::take_buffer() {
  const std::lock_guard lock(mutex_);
  if (buffers_.empty()) return std::make_unique<worker::SharedBuffer>();
  auto buffer = std::move(buffers_.back());
  buffers_.pop_back();
  return buffer;
}

void Prober::look_up(std::vector<Wanted>& wanted, CoreLease& lease, Timings& timings) {
  const Source& source = tree_.source();
  Stopwatch watch;
  storage_.for_each(wanted.size(), looking_, lease, [&](std::size_t i) {
    ImageFile& image = *wanted[i].image;
    wanted[i].identity =
        image.bytes ? FileIdentity{.size = image.bytes->size()} : look_at_image(source, wanted[i].path, image);
  });
  std::erase_if(wanted, [](const Wanted& file) { return file.image->state != FileState::present; });

  std::vector<Digest> keys;
  keys.reserve(wanted.size());
  for (Wanted& file : wanted) {
    file.identity_key.reset();
    if (file.image->bytes || !source.vouches_for_content(file.identity, file.path)) continue;
    const Digest key = tools_.keys.by_identity(file.path, file.identity, file.request);
    file.identity_key = key;
    keys.push_back(key);
  }
  const auto cached = tools_.cache.get(keys);
  std::size_t next_key = 0;
  for (Wanted& file : wanted) {
    if (!file.identity_key) continue;
    const auto& hit = cached[next_key];
    ++next_key;
    if (!hit) continue;
    unpack_facts(*hit, *file.image);
    file.was_read = true;
  }
  timings.by_identity += std::erase_if(wanted, [](const Wanted& file) { return file.was_read; });
  timings.looking_up += watch.lap();
}

void Prober::find_facts(const std::vector<Wanted*>& files, int descriptor, Timings& timings) {
  Stopwatch watch;
  std::vector<Digest> keys;
  keys.reserve(files.size());
  for (const Wanted* file : files) keys.push_back(tools_.keys.by_content(file->image->content, file->request));
  auto packed = facts_by_content(tools_.cache, keys);
  std::vector<worker::Job> jobs;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (!packed[i]) jobs.push_back({files[i]->offset, files[i]->identity.size, files[i]->request});
  }
  timings.by_content += files.size() - jobs.size();
  timings.probed += jobs.size();
  timings.looking_up += watch.lap();

  std::vector<worker::Outcome> outcomes = tools_.workers.probe(descriptor, jobs);
  timings.probing += watch.lap();
  auto outcome = outcomes.begin();
  for (std::size_t i = 0; i < files.size(); ++i) {
    ImageFile& image = *files[i]->image;
    auto& facts = packed[i];
    const auto& identity_key = files[i]->identity_key;
    if (facts) {
      unpack_facts(*facts, image);
    } else {
      image.state = outcome->state;
      image.detail = std::move(outcome->detail);
      image.facts = std::move(outcome->facts);
      ++outcome;
      // Do not cache a crash or an exceeded limit, which may not happen on another run.
      if (image.state != FileState::present) continue;
      facts = pack_facts(image);
      tools_.cache.put(keys[i], identity_key ? pack_reference(*identity_key) : *facts);
    }
    if (identity_key) tools_.cache.put(*identity_key, *facts);
  }
  timings.looking_up += watch.lap();
}

void Prober::read_and_probe(std::span<Wanted> group, CoreLease& lease, Timings& timings) {
  Stopwatch watch;
  const std::uint64_t bytes = group.back().offset + group.back().identity.size;
  auto buffer = take_buffer();
  buffer->reserve(bytes);
  const auto read = [&](std::size_t i) {
    Wanted& file = group[i];
    char* into = buffer->data() + file.offset;
    if (file.image->bytes) file.image->bytes->copy(into, file.identity.size);
    file.was_read = file.image->bytes || read_image(tree_.source(), file.path, file.identity, into, *file.image);
    if (file.was_read) file.image->content = digest_of({into, file.identity.size});
  };
  // Keep the core while reading a large file, so that at most one large file for each job is in memory.
  if (bytes > group_bytes) {
    read(0);
  } else {
    storage_.for_each(group.size(), reading_, lease, read);
  }
  timings.bytes_read += bytes;
  timings.reading += watch.lap();

  std::vector<Wanted*> files;
  for (Wanted& file : group) {
    if (file.was_read) files.push_back(&file);
  }
  find_facts(files, buffer->descriptor(), timings);
  buffer->reserve(0);
  const std::lock_guard lock(mutex_);
  buffers_.push_back(std::move(buffer));
}

void Prober::probe(std::span<Sample> samples, CoreLease& lease, Timings& timings) {
  const image::Request for_masks{.pixels = false, .histogram = true, .max_pixels = for_images_.max_pixels};
  std::vector<Wanted> wanted;
  wanted.reserve(samples.size());
  std::vector<const ImageFile*> files;
  for (Sample& sample : samples) {
    for (ImageFile& image : sample.images) {
      if (image.state != FileState::present) continue;
      if (!image.bytes && recent_.recall(image)) {
        ++timings.by_identity;
        continue;
      }
      wanted.push_back({&image, tree_.absolute(image.path), image.is_mask ? for_masks : for_images_});
      if (!image.bytes) files.push_back(&image);
    }
  }
  // If a file changes between the stat and the read, try it again.
  for (int attempt = 0; attempt < 5 && !wanted.empty(); ++attempt) {
    look_up(wanted, lease, timings);
    for (std::span<Wanted> rest = wanted; !rest.empty();) {
      // Group as many files as fit in the buffer, and at least one.
      std::size_t count = 0;
      std::uint64_t bytes = 0;
      for (Wanted& file : rest) {
        if (count > 0 && bytes + file.identity.size > group_bytes) break;
        file.offset = bytes;
        bytes += file.identity.size;
        ++count;
      }
      read_and_probe(rest.first(count), lease, timings);
      rest = rest.subspan(count);
    }
    std::erase_if(wanted, [](const Wanted& file) { return file.was_read || file.image->state != FileState::present; });
  }
  if (!wanted.empty())
    fail("{} keeps changing; check the dataset when nothing is writing to it", display_path(wanted.front().path));
  for (const ImageFile* image : files) recent_.keep(*image);
}

}  // namespace datavet
