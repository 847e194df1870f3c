#include "training/semantic/altered_copies.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "base/spool.hpp"
#include "base/wire.hpp"
#include "model/dataset.hpp"
#include "output/report/gallery.hpp"
#include "pipeline/image_tools.hpp"
#include "pipeline/parallel.hpp"

namespace datavet::semantic {
namespace {

using Kind = image::Render::Kind;

std::vector<AlteredCopy> candidates_in(const Population& whole, const Duplicates& known) {
  constexpr float least_similarity = 0.6F;
  constexpr std::size_t most_tried = 3;
  std::map<Digest, std::size_t> group_of;
  for (std::size_t group = 0; group < known.groups.size(); ++group) {
    for (const Copy& copy : known.groups[group].copies) group_of[copy.content] = group;
  }
  const auto are_grouped = [&](const Digest& first, const Digest& second) {
    return first == second ||
           (group_of.contains(first) && group_of.contains(second) && group_of[first] == group_of[second]);
  };
  std::vector<AlteredCopy> pairs;
  for (std::size_t member = 0; member < whole.members.size(); ++member) {
    const Item& own = whole.item(member);
    const std::size_t before = pairs.size();
    for (const Neighbour& neighbour : whole.neighbours[member]) {
      if (!own.has_detail || neighbour.similarity < least_similarity || pairs.size() - before == most_tried) break;
      const Item& other = whole.item(neighbour.member);
      if (other.has_detail && !are_grouped(own.content, other.content))
        pairs.emplace_back(std::minmax(own.content, other.content));
    }
  }
  std::ranges::sort(pairs);
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
  return pairs;
}

/// The thumbnails of some images, in a temporary file.
class Thumbnails {
 public:
  Thumbnails(const std::vector<AlteredCopy>& pairs, const Population& whole, const SampleImages& images,
             ImageTools& tools, const std::string& folder)
      : spool_(folder) {
    constexpr std::size_t at_once = 256;
    for (const auto& [first, second] : pairs) positions_.insert({{first, absent}, {second, absent}});
    std::vector<bool> wanted(images.samples.size());
    for (std::size_t member = 0; member < whole.members.size(); ++member)
      wanted[whole.item(member).sample] = positions_.contains(whole.item(member).content);
    const LayoutCheck& check = images.check;
    std::mutex writing;
    images.read(wanted, at_once, [&](std::vector<SampleImage>& batch) {
      for_each_in_parallel(batch.size(), check.settings.jobs, [&](std::size_t i) {
        const std::string bytes =
            render_image(tools.workers, *check.tree, batch[i].file, {Kind::thumbnail, Thumbnail::smallest_side},
                         pixel_limit(check.dataset.profile));
        const std::lock_guard lock(writing);
        if (!bytes.empty()) positions_[batch[i].file.content] = spool_.append(bytes);
      });
    });
    spool_.finish_writing();
  }

  /// It is empty if the image could not be decoded.
  [[nodiscard]] std::string of(const Digest& content) const {
    std::string bytes;
    std::uint64_t position = positions_.at(content);
    if (position != absent) spool_.read(position, bytes);
    return bytes;
  }

 private:
  static constexpr std::uint64_t absent = UINT64_MAX;

  Spool spool_;
  std::map<Digest, std::uint64_t> positions_;
};

}  // namespace

std::vector<AlteredCopy> find_altered_copies(const Population& whole, const Duplicates& known,
                                             const SampleImages& images, ImageTools& tools, const std::string& folder,
                                             const Progress& progress) {
  const auto key_of = [&](const AlteredCopy& pair) {
    return tools.keys.for_rendering(pair.first, {.kind = Kind::comparison, .other = wire::encode(pair.second)});
  };
  const std::string confirmed(1, '\1');
  std::vector<AlteredCopy> copies;
  std::vector<AlteredCopy> untried;
  for (const AlteredCopy& pair : candidates_in(whole, known)) {
    const Digest key = key_of(pair);
    const auto cached = tools.cache.get({&key, 1}).front();
    if (!cached) untried.push_back(pair);
    if (cached == confirmed) copies.push_back(pair);
  }

  const Thumbnails thumbnails(untried, whole, images, tools, folder);
  const LayoutCheck& check = images.check;
  std::mutex mutex;
  std::uint64_t tried = 0;
  for_each_in_parallel(untried.size(), check.settings.jobs, [&](std::size_t i) {
    ImageFile first{.bytes = thumbnails.of(untried[i].first)};
    const image::Render comparison{.kind = Kind::comparison, .other = thumbnails.of(untried[i].second)};
    if (first.bytes == "" || comparison.other.empty()) return;
    const std::string outcome = render_image(tools.workers, *check.tree, first, comparison, pixel_limit(Profile()));
    if (!outcome.empty()) tools.cache.put(key_of(untried[i]), outcome);
    const std::lock_guard lock(mutex);
    if (outcome == confirmed) copies.push_back(untried[i]);
    ++tried;
    progress("Aligning", tried, static_cast<double>(tried) / static_cast<double>(untried.size()));
  });
  std::ranges::sort(copies);
  return copies;
}

}  // namespace datavet::semantic
