#pragma once

#include <string>
#include <vector>

#include "listing/file_tree.hpp"

namespace datavet {

struct MaskPair {
  const FileTree::Entry* picture = nullptr;
  const FileTree::Entry* mask = nullptr;  ///< Null if the image has no mask.
  std::string split;
};

struct Pairing {
  std::vector<MaskPair> pairs;
  std::size_t masks = 0;  ///< The number of files that look like masks, whether or not they have an image.
  bool is_voc = false;
  std::vector<std::string> lists;  ///< VOC's files of ids that were read.
};

Pairing pair_masks(const FileTree& tree);

}  // namespace datavet
