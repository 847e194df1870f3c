#pragma once

#include <deque>
#include <string>
#include <vector>

#include "layout/yolo/split_paths.hpp"
#include "listing/file_tree.hpp"
#include "settings/settings.hpp"

namespace datavet::yolo {

/// A text file with one image on each line.
struct ListFile {
  std::string path;                ///< From the root.
  std::vector<std::string> lines;  ///< As they will be written to clean/.
  std::string line_break = "\n";
  bool ends_in_break = true;
};

/// One folder or list of a split.
struct SplitPart {
  std::string split;
  std::string path;  ///< From the root.
  /// The link's target, if the folder is a link and the labels are next to the target instead of the link.
  std::string target;
};

struct Item {
  std::string_view path;  ///< From the root, or absolute if it lies outside.
  std::uint16_t part = 0;
  std::int32_t list = -1;  ///< Which ListFile names it, if one does.
  std::uint32_t line = 0;
};

/// The images of all the splits.
struct ImageList {
  std::vector<SplitPart> parts;
  std::vector<Item> items;
  std::vector<ListFile> lists;
  std::deque<std::string> missing;  ///< Owns the paths of items that are not in the tree.
};

/// Lists the images of the splits. Reports those that Ultralytics would not find or would skip.
ImageList list_images(const FileTree& tree, const std::vector<SplitPath>& splits, const Profile& profile,
                      const Settings& settings, Findings& findings);

}  // namespace datavet::yolo
