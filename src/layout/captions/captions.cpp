#include "layout/captions/captions.hpp"

#include <array>
#include <set>

#include "layout/file_list.hpp"
#include "layout/locate.hpp"
#include "layout/side_file_writer.hpp"
#include "loader/kohya.hpp"
#include "model/splits.hpp"
#include "settings/profile.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet {
namespace {

/// How the name of a caption file is derived from the name of its image.
struct Naming {
  std::string_view extension;
  bool keeps_image_extension;

  [[nodiscard]] std::string caption_of(std::string_view picture) const {
    return fmt::format("{}.{}", keeps_image_extension ? picture : without_extension(picture), extension);
  }
};

constexpr std::array<Naming, 4> namings{{{"txt", false}, {"caption", false}, {"txt", true}, {"caption", true}}};

using Images = std::vector<const FileTree::Entry*>;

class CaptionLayout : public FileListLayout {
 public:
  CaptionLayout(std::shared_ptr<const FileTree> files, const Images& images, Naming naming, const Settings& settings)
      : naming_(naming), encoding_(settings.encoding) {
    tree = std::move(files);
    completes_from_files = true;
    dataset.layout = "captions";
    dataset.profile = load_profile(settings, "plain");
    dataset.traits = {fmt::format("captions in .{} files beside the images", naming.extension)};
    held.kind = Holdings::Kind::captions;
    hold_pictures(images);
    for (const FileTree::Entry* image : images) {
      for (const Naming& any : namings) {
        if (tree->file(any.caption_of(image->path)) != nullptr) captioned_folders_.insert(parent_of(image->path));
      }
    }
    find_orphans(images);
  }

  void complete(Sample& sample) const override {
    const FileTree::Entry& picture = *held.pictures[sample.index];
    sample.images.push_back(image_at(*tree, picture));
    sample.split = split_by_whole_folder(picture.path);
    const std::string caption = naming_.caption_of(picture.path);
    Value& text = sample.texts.emplace_back();
    const std::string_view folder = parent_of(picture.path);
    if (!captioned_folders_.contains(folder) && !kohya::class_words(folder).empty())
      text = {.kind = Value::Kind::string, .text = std::string(kohya::class_words(folder))};
    if (tree->file(caption) == nullptr || !read_side_file(*tree, caption, encoding_, sample)) return;
    text = {.kind = Value::Kind::string, .text = sample.record};
    kohya::check_caption(sample.record, sample.findings);
    if (!naming_.keeps_image_extension) check_shared_stem(*tree, picture.path, caption, sample);
  }

  [[nodiscard]] std::unique_ptr<Sink> writer(const std::string& folder, Purpose purpose) const override {
    return std::make_unique<SideFileWriter>(*this, encoding_, folder, purpose);
  }

  [[nodiscard]] bool has_texts() const override { return true; }

 private:
  [[nodiscard]] std::size_t size() const override { return held.pictures.size(); }

  void find_orphans(const Images& images) {
    std::vector<bool> used(tree->files().size());
    const auto mark = [&](const FileTree::Entry* entry) {
      if (entry != nullptr) used[entry - tree->files().data()] = true;
    };
    for (const FileTree::Entry* image : images) {
      if (tree->file(naming_.caption_of(image->path)) == nullptr) continue;
      // An image that has a caption may also have a file of tags with the other extension.
      for (const Naming& naming : namings) mark(tree->file(naming.caption_of(image->path)));
    }
    for (const FileTree::Entry& file : tree->files()) {
      if (used[&file - tree->files().data()] || is_hidden(file.path) || is_about_dataset(file.path)) continue;
      if (is_one_of(extension_of(file.path), {"txt", "caption"})) report_orphan(*tree, file.path, findings);
    }
  }

  std::set<std::string_view> captioned_folders_;
  Naming naming_;
  std::string encoding_;
};

}  // namespace

std::unique_ptr<Layout> open_captions(Location& location) {
  if (location.is_file) return nullptr;
  auto tree = location.tree(location.folder);
  Images images = visible_images(*tree);
  const auto captioned = [&](const Naming& naming) {
    return std::ranges::count_if(
        images, [&](const auto* image) { return tree->file(naming.caption_of(image->path)) != nullptr; });
  };
  const Naming naming = *std::ranges::max_element(namings, {}, captioned);
  const bool asked_for = !location.settings.layout.empty() || location.settings.task == Task::captions;
  if (images.empty() || (2 * captioned(naming) < std::ssize(images) && !asked_for)) return nullptr;
  return std::make_unique<CaptionLayout>(std::move(tree), images, naming, location.settings);
}

}  // namespace datavet
