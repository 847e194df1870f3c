#include "semantic/pictures.hpp"

#include <algorithm>

#include "model/image_ref.hpp"
#include "util/fail.hpp"
#include "util/interrupt.hpp"

namespace datavet::semantic {

void Pictures::read(const std::vector<bool>& wanted, std::size_t most_at_once,
                    const std::function<void(std::vector<Picture>&)>& take) const {
  constexpr std::size_t most_bytes = 256 << 20;
  if (std::ranges::find(wanted, true) == wanted.end()) return;
  // Only the paths are kept, so that the store's threads have ended before `take` starts others.
  std::vector<std::pair<std::uint64_t, std::string>> paths;
  bool has_members = false;
  std::uint64_t position = 0;
  samples.for_each(check.settings.jobs, [&](const Sample& sample) {
    if (wanted[position]) paths.emplace_back(position, sample.images.front().path);
    has_members = has_members || (wanted[position] && is_member(sample.images.front(), sample));
    ++position;
  });

  std::vector<Picture> batch;
  std::size_t bytes = 0;
  const auto add = [&](Picture picture) {
    bytes += picture.file.bytes ? picture.file.bytes->size() : 0;
    const bool is_last = picture.sample == paths.back().first;
    batch.push_back(std::move(picture));
    if (batch.size() < most_at_once && bytes < most_bytes && !is_last) return;
    take(batch);
    batch.clear();
    bytes = 0;
  };
  if (!has_members) {
    for (const auto& [sample, path] : paths) add({sample, {.path = path}});
    return;
  }

  // The store does not hold the bytes of members, so the dataset is read again.
  const auto layout = open_dataset(check.path, check.settings);
  auto next = paths.begin();
  position = 0;
  for (const auto& part : layout->parts(share)) {
    for (Sample sample; next != paths.end() && part->next(sample); sample = {}, ++position) {
      throw_if_interrupted();
      if (position != next->first) continue;
      layout->complete(sample);
      if (sample.images.empty() || sample.images.front().path != next->second) break;
      add({position, std::move(sample.images.front())});
      ++next;
    }
  }
  if (next != paths.end()) fail("the dataset has changed during the run; check it when nothing is writing to it");
}

}  // namespace datavet::semantic
