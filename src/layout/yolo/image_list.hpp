#pragma once

#include <string>
#include <vector>

#include "layout/yolo/split_paths.hpp"
#include "listing/file_tree.hpp"

namespace datavet::yolo {

/// A text file with one image on each line.
struct ListFile {
  std::string path;                ///< From the root.
  std::vector<std::string> lines;  ///< As clean/ is to have them.
};

struct Item {
  std::string_view path;  ///< From the root.
  std::uint16_t split = 0;
  std::int32_t list = -1;  ///< Which ListFile names it, if one does.
  std::uint32_t line = 0;
};

/// The images of all the splits.
struct ImageList {
  std::vector<std::string> splits;
  std::vector<Item> items;
  std::vector<ListFile> lists;
  std::deque<std::string> missing;  ///< Holds the paths that the tree does not.
};

ImageList list_images(const FileTree& tree, const std::vector<SplitPath>& splits, const std::string& encoding,
                      bool portable, Findings& findings);

/// Where Ultralytics looks for an image's labels, from the root.
std::string label_path_of(std::string_view image);

}  // namespace datavet::yolo
