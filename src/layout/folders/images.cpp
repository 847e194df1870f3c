#include "layout/file_list.hpp"
#include "layout/folders/folders.hpp"
#include "layout/locate.hpp"
#include "model/splits.hpp"
#include "settings/profile.hpp"
#include "util/path.hpp"

namespace datavet {
namespace {

class ImageLayout : public FileListLayout {
 public:
  ImageLayout(std::shared_ptr<const FileTree> files, const std::vector<const FileTree::Entry*>& images,
              const Settings& settings) {
    tree = std::move(files);
    dataset.layout = "images";
    dataset.profile = load_profile(settings, "plain");
    dataset.traits = {"images without labels"};
    hold_pictures(images);
  }

  void complete(Sample& sample) const override {
    sample.images.push_back(image_at(*tree, *held.pictures[sample.index]));
    sample.split = split_by_whole_folder(sample.images.front().path);
  }

 private:
  [[nodiscard]] std::size_t size() const override { return held.pictures.size(); }
};

}  // namespace

std::unique_ptr<Layout> open_images(Location& location) {
  if (location.is_file && !has_image_name(location.path)) return nullptr;
  auto tree = location.tree(location.folder);
  auto images = visible_images(*tree);
  if (location.is_file) std::erase_if(images, [&](const auto* image) { return image->path != name_of(location.path); });
  return images.empty() ? nullptr : std::make_unique<ImageLayout>(std::move(tree), images, location.settings);
}

}  // namespace datavet
