#include <sys/stat.h>

#include <array>

#include "layout/captions/captions.hpp"
#include "layout/coco/coco.hpp"
#include "layout/folders/folders.hpp"
#include "layout/layout.hpp"
#include "layout/manifest/manifest_layout.hpp"
#include "layout/masks/masks.hpp"
#include "layout/tar/webdataset.hpp"
#include "layout/yolo/yolo.hpp"
#include "util/fail.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet {
namespace {

struct KnownLayout {
  std::string_view names;  ///< For --layout, with spaces between them.
  std::string_view looks_for;
  /// Returns null if the location does not have this layout.
  std::unique_ptr<Layout> (*open)(Location&);
};

/// In the order in which they are tried: the more a layout needs to be recognised, the earlier.
constexpr auto layouts = std::to_array<KnownLayout>({
    {"jsonl csv", "metadata.jsonl or metadata.csv", open_metadata},
    {"webdataset", "tar shards with images in them", open_webdataset},
    {"yolo", "a data.yaml, or images/ beside labels/ with YOLO's rows of numbers", open_yolo},
    {"coco", "a JSON file with COCO's images, annotations and categories", open_coco},
    {"jsonl csv", "another JSONL or CSV file with a column of image paths", open_other_manifests},
    {"masks", "images with masks of the same names: in masks/, with _mask, or as in Pascal VOC", open_masks},
    {"captions", "images with .txt or .caption files beside them", open_captions},
    {"folders", "a folder of images for each class", open_class_folders},
    {"images", "any images at all", open_images},
});

bool is_named(const KnownLayout& layout, const std::string& name) {
  return name.empty() || std::ranges::count(split(layout.names, ' '), name) > 0;
}

void check_layout_name(const std::string& name) {
  if (std::ranges::any_of(layouts, [&](const KnownLayout& layout) { return is_named(layout, name); })) return;
  std::vector<std::string> names;
  for (const KnownLayout& layout : layouts) {
    for (const std::string_view known : split(layout.names, ' ')) {
      if (std::ranges::count(names, known) == 0) names.emplace_back(known);
    }
  }
  fail("--layout: {} is not one of {}{}", quote(name), join(names, ", "), did_you_mean(name, names));
}

void refuse_unreadable_kind(std::string_view path) {
  const std::string extension = extension_of(path);
  if (is_one_of(extension, {"parquet", "arrow", "tfrecord", "tfrecords", "mdb", "h5", "hdf5", "xlsx"})) {
    fail("datavet cannot read {} yet: {} files are not supported. Export the images and a metadata.jsonl",
         display_path(path), extension == "parquet" ? "Parquet" : "." + extension);
  }
  if (is_one_of(extension, {"zip", "7z", "rar"}))
    fail("datavet does not look inside {}; unpack it", display_path(path));
}

[[noreturn]] void explain_failure(Location& location) {
  refuse_unreadable_kind(location.is_file ? location.path : "");
  if (!location.is_file) {
    const auto tree = location.tree(location.folder);
    if (tree->files().empty()) fail("there is no dataset in {}: the folder is empty", display_path(location.path));
    for (const FileTree::Entry& entry : tree->files()) refuse_unreadable_kind(tree->absolute(entry.path));
  }
  std::string sought;
  for (const KnownLayout& layout : layouts) {
    if (is_named(layout, location.settings.layout)) sought += fmt::format("\n  {}", layout.looks_for);
  }
  fail("found no dataset in {}. datavet looked for:{}", display_path(location.path), sought);
}

}  // namespace

Location::Location(const std::string& given, const Settings& chosen) : settings(chosen), path(absolute_path(given)) {
  struct stat status {};
  if (stat(given.c_str(), &status) != 0) fail_errno("read", given.empty() ? "''" : given);
  // After a link to a folder, ".." leads elsewhere than the spelling suggests.
  if (contains(given, "..") && real_path(given) != real_path(path)) path = real_path(given);
  is_file = !S_ISDIR(status.st_mode);
  folder = is_file ? parent_of(path) : path;
}

std::shared_ptr<const FileTree> Location::tree(const std::string& root) {
  if (!last_tree_ || last_tree_->root() != root) last_tree_ = std::make_shared<FileTree>(root);
  return last_tree_;
}

std::unique_ptr<Layout> open_dataset(const std::string& path, const Settings& settings) {
  check_layout_name(settings.layout);
  Location location(path, settings);
  for (const KnownLayout& known : layouts) {
    if (!is_named(known, settings.layout)) continue;
    if (auto layout = known.open(location)) {
      layout->dataset.root = layout->tree->root();
      return layout;
    }
  }
  explain_failure(location);
}

}  // namespace datavet
