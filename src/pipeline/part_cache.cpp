#include "pipeline/part_cache.hpp"

#include "base/interrupt.hpp"
#include "base/wire.hpp"
#include "pipeline/worker/loaded_code.hpp"

namespace datavet {
namespace {

/// Not if it names another file, or if a decoder has crashed or met a limit, which may not happen on another run.
bool follows_from_its_part(const Sample& sample) {
  return std::ranges::all_of(
      sample.images, [](const ImageFile& image) { return image.is_embedded() && image.state == FileState::present; });
}

/// Files that were added or removed before a container have changed its position.
void renumber(std::vector<Sample>& samples, std::uint32_t container) {
  for (Sample& sample : samples) {
    sample.origin.part = container;
    for (ImageFile& image : sample.images) image.locator.part = container;
  }
}

}  // namespace

std::optional<Digest> PartCache::key_of(const Part& part) {
  if (part.container_path.empty() || !tools_.cache.is_lasting()) return std::nullopt;
  const Source& source = check_.tree->source();
  const std::string path = check_.tree->absolute(part.container_path);
  const Source::Status status = source.stat(path);
  if (!status.is_file() || !source.vouches_for_content(status.identity, path)) return std::nullopt;
  // The readers are in this program and in its libraries, among which is Arrow if the dataset needs it.
  std::call_once(has_program_, [&] { program_ = worker::describe_loaded_code().version; });
  const Digest of_file = tools_.keys.by_identity(path, status.identity, check_.image_request());
  return digest_of(wire::encode_all(std::string("part"), program_, of_file, part.container_path, part.reading_digest));
}

bool PartCache::restore(Part& part, SampleStore& store, Timings& timings) {
  const std::optional<Digest> key = key_of(part);
  if (!key) return false;
  const auto value_at = [&](const Digest& at) { return std::move(tools_.cache.get({&at, 1}).front()); };
  const auto found = value_at(*key);
  Stored stored = found ? wire::decode<Stored>(*found) : Stored();
  bool is_whole = found.has_value();
  std::uint64_t images = 0;
  std::vector<Sample> samples;
  for (const Digest& batch : stored.batches) {
    throw_if_interrupted();
    const auto encoded = value_at(batch);
    is_whole = encoded.has_value();
    if (!encoded) break;
    decode_samples(*encoded, samples);
    renumber(samples, part.container_number);
    store.add(part.number, samples);
    for (const Sample& sample : samples) images += sample.images.size();
  }
  if (is_whole) {
    part.findings = std::move(stored.findings);
    timings.by_identity += images;
    ++timings.parts_reused;
    return true;
  }
  store.remove(part.number);
  const std::lock_guard lock(mutex_);
  pending_[part.number] = {.key = *key};
  return false;
}

void PartCache::add(const Part& part, const std::vector<Sample>& samples, const std::string& encoded) {
  const std::lock_guard lock(mutex_);
  const auto pending = pending_.find(part.number);
  if (pending == pending_.end()) return;
  if (!std::ranges::all_of(samples, follows_from_its_part)) {
    pending_.erase(pending);
    return;
  }
  tools_.cache.put(pending->second.stored.batches.emplace_back(digest_of(encoded)), encoded);
  pending->second.samples_added += samples.size();
  save_if_whole(pending);
}

void PartCache::finish(const Part& part, std::uint64_t samples) {
  const std::lock_guard lock(mutex_);
  const auto pending = pending_.find(part.number);
  if (pending == pending_.end()) return;
  pending->second.samples = samples;
  pending->second.stored.findings = part.findings;
  save_if_whole(pending);
}

void PartCache::save_if_whole(std::map<std::uint32_t, Pending>::iterator pending) {
  if (pending->second.samples != pending->second.samples_added) return;
  tools_.cache.put(pending->second.key, wire::encode(pending->second.stored));
  pending_.erase(pending);
}

}  // namespace datavet
