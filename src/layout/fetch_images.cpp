#include "layout/fetch_images.hpp"

#include <algorithm>
#include <map>

namespace datavet {

std::vector<ImageFile> fetch_images(const Layout& layout, const std::vector<ImageRef>& refs, std::uint64_t budget) {
  std::vector<ImageFile> images(refs.size());
  std::map<std::string, std::vector<ImageFile*>> by_container;
  for (std::size_t i = 0; i < refs.size(); ++i) {
    images[i].path = refs[i].path;
    if (!refs[i].container.empty()) by_container[refs[i].container].push_back(&images[i]);
  }
  for (const auto& [container, members] : by_container) {
    if (budget > 0) budget -= std::min(budget, layout.read_members(container, members, budget));
    for (ImageFile* member : members) {
      if (!member->bytes) member->state = FileState::missing;
    }
  }
  return images;
}

}  // namespace datavet
