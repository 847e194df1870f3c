#include "pipeline/prober.hpp"

#include <mutex>

#include "pipeline/image_reader.hpp"
#include "util/fail.hpp"
#include "util/path.hpp"
#include "worker/pool.hpp"
#include "worker/shared_buffer.hpp"

namespace datavet {
namespace {

struct Wanted {
  ImageFile* image = nullptr;
  std::string path;
  image::Request request;
  FileIdentity identity;
};

}  // namespace

struct Prober::Parts {
  std::string root;
  const Settings& settings;
  worker::Pool workers;
  std::mutex mutex;
  std::vector<std::unique_ptr<worker::SharedBuffer>> buffers;

  std::unique_ptr<worker::SharedBuffer> take_buffer() {
    const std::lock_guard lock(mutex);
    if (buffers.empty()) return std::make_unique<worker::SharedBuffer>();
    auto buffer = std::move(buffers.back());
    buffers.pop_back();
    return buffer;
  }

  /// Probes files that fit in one buffer together. Those that changed while they were read go to `changed`.
  void probe_group(std::span<Wanted> group, std::uint64_t bytes, std::vector<Wanted>& changed) {
    auto buffer = take_buffer();
    buffer->reserve(bytes);
    std::vector<worker::Job> jobs;
    std::vector<ImageFile*> images;
    std::uint64_t offset = 0;
    for (Wanted& wanted : group) {
      if (read_image(wanted.path, wanted.identity, buffer->data() + offset, *wanted.image)) {
        jobs.push_back({offset, wanted.identity.size, wanted.request});
        images.push_back(wanted.image);
        offset += wanted.identity.size;
      } else if (wanted.image->state == FileState::present) {
        changed.push_back(wanted);
      }
    }
    std::vector<worker::Outcome> outcomes = workers.probe(buffer->descriptor(), jobs);
    for (std::size_t i = 0; i < images.size(); ++i) {
      images[i]->state = outcomes[i].state;
      images[i]->detail = std::move(outcomes[i].detail);
      images[i]->facts = std::move(outcomes[i].facts);
    }
    buffer->reserve(0);
    const std::lock_guard lock(mutex);
    buffers.push_back(std::move(buffer));
  }

  /// Returns the files that changed meanwhile.
  std::vector<Wanted> probe_all(std::vector<Wanted> all) {
    constexpr std::uint64_t group_bytes = 8 << 20;
    std::erase_if(all, [](Wanted& wanted) {
      const auto identity = look_at_image(wanted.path, *wanted.image);
      if (identity) wanted.identity = *identity;
      return !identity;
    });
    std::vector<Wanted> changed;
    for (std::span<Wanted> rest = all; !rest.empty();) {
      std::size_t count = 1;
      std::uint64_t bytes = rest.front().identity.size;
      for (; count < rest.size() && bytes + rest[count].identity.size <= group_bytes; ++count)
        bytes += rest[count].identity.size;
      probe_group(rest.first(count), bytes, changed);
      rest = rest.subspan(count);
    }
    return changed;
  }
};

Prober::Prober(std::string root, const Settings& settings)
    : parts_(new Parts{std::move(root), settings, {settings.jobs, settings.timeout_seconds, settings.max_memory}}) {}

Prober::~Prober() = default;

void Prober::probe(std::span<Sample> samples) {
  constexpr int attempts = 5;
  std::vector<Wanted> wanted;
  for (Sample& sample : samples) {
    for (ImageFile& image : sample.images) {
      if (image.state != FileState::present) continue;
      wanted.push_back({&image,
                        join_path(parts_->root, image.path),
                        {.pixels = !parts_->settings.fast, .histogram = image.is_mask}});
    }
  }
  for (int attempt = 0; attempt < attempts && !wanted.empty(); ++attempt) wanted = parts_->probe_all(std::move(wanted));
  if (!wanted.empty())
    fail("{} keeps changing; check the dataset once it is written", display_path(wanted.front().path));
}

}  // namespace datavet
