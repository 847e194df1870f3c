#include "layout/fetch_images.hpp"

#include <algorithm>
#include <map>

#include "layout/tar/members.hpp"

namespace datavet {
namespace {

/// Loads the bytes of these members of one tar file. Stops after `budget` bytes, and returns the number read.
std::uint64_t read_from_tar(const FileTree& tree, const std::string& container, const std::vector<ImageFile*>& images,
                            std::uint64_t budget) {
  tar::GroupReader groups(tree.open(container));
  const auto lacks_bytes = [](const ImageFile* image) { return !image->bytes; };
  while (groups.reader().bytes_read() < budget && std::ranges::any_of(images, lacks_bytes)) {
    const std::optional<tar::Group> group = groups.next();
    if (!group) break;
    for (const tar::Field& field : group->fields) {
      const std::string path = tar::path_of(container, field);
      for (ImageFile* image : images) {
        if (image->path == path) image->bytes = field.content;
      }
    }
  }
  return groups.reader().bytes_read();
}

}  // namespace

std::vector<ImageFile> fetch_images(const FileTree& tree, const std::vector<ImageRef>& refs, std::uint64_t budget) {
  std::vector<ImageFile> images(refs.size());
  std::map<std::string, std::vector<ImageFile*>> by_container;
  for (std::size_t i = 0; i < refs.size(); ++i) {
    images[i].path = refs[i].path;
    if (!refs[i].container.empty()) by_container[refs[i].container].push_back(&images[i]);
  }
  for (const auto& [container, members] : by_container) {
    if (budget > 0) budget -= std::min(budget, read_from_tar(tree, container, members, budget));
    for (ImageFile* member : members) {
      if (!member->bytes) member->state = FileState::missing;
    }
  }
  return images;
}

}  // namespace datavet
