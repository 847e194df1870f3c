#include "pipeline/thumbnails.hpp"

#include "model/pixel_limit.hpp"
#include "pipeline/parallel.hpp"
#include "pipeline/renderer.hpp"

namespace datavet {
namespace {

image::Render render_for(const Thumbnail& thumbnail) {
  return {thumbnail.is_mask ? image::Render::Kind::mask_thumbnail : image::Render::Kind::thumbnail, Thumbnail::side};
}

}  // namespace

void make_thumbnails(std::vector<Thumbnail>& thumbnails, const Layout& layout, unsigned jobs, ImageTools& tools) {
  // Getting at a member means reading its archive up to it, which a picture for the report is worth only so far.
  std::uint64_t archive_budget = 256 << 20;
  std::vector<Digest> keys;
  keys.reserve(thumbnails.size());
  for (const Thumbnail& thumbnail : thumbnails)
    keys.push_back(tools.keys.for_rendering(thumbnail.content, render_for(thumbnail)));
  auto cached = tools.cache.get(keys);

  std::vector<ImageFile> images(thumbnails.size());
  std::map<std::string, std::vector<ImageFile*>> members;
  for (std::size_t i = 0; i < thumbnails.size(); ++i) {
    images[i].path = thumbnails[i].path;
    if (!cached[i] && !thumbnails[i].archive.empty()) members[thumbnails[i].archive].push_back(&images[i]);
  }
  for (auto& [archive, wanted] : members) {
    if (archive_budget > 0) layout.read_members(archive, wanted, archive_budget);
  }
  for_each_in_parallel(thumbnails.size(), jobs, [&](std::size_t i) {
    Thumbnail& thumbnail = thumbnails[i];
    if (cached[i]) thumbnail.bytes = std::move(*cached[i]);
    if (cached[i] || (!thumbnail.archive.empty() && !images[i].bytes)) return;
    thumbnail.bytes = render_image(tools.workers, layout.dataset.root, images[i], render_for(thumbnail),
                                   pixel_limit(layout.dataset.profile));
    // The file may have changed since it was checked.
    if (images[i].state == FileState::present && images[i].content == thumbnail.content)
      tools.cache.put(keys[i], thumbnail.bytes);
  });
}

}  // namespace datavet
