#pragma once

#include <string>
#include <vector>

#include "layout/label_files.hpp"

namespace datavet::voc {

/// One sample. An image that is in two splits gives two.
struct Item {
  LabelledImage files;
  std::string split;
  std::string id;          ///< The folder above ImageSets and the id, if a list has it.
  std::int32_t list = -1;  ///< The list that put it in its split.
  std::uint32_t line = 0;
};

/// A file of ImageSets/Main with one id on each line.
struct IdList {
  struct Line {
    std::uint32_t number = 0;
    std::string id;  ///< As it should be written.
  };

  std::string path;
  std::string root;  ///< The folder above ImageSets.
  std::vector<Line> lines;
  std::string line_break = "\n";
};

struct ImageSets {
  std::vector<IdList> lists;
  std::vector<Item> items;
  /// The lists for single classes and for other tasks.
  std::vector<std::string> other_lists;
};

/// Divides the images into splits by the lists in ImageSets, or else by their folders.
ImageSets read_image_sets(const FileTree& tree, const std::vector<LabelledImage>& paired, bool takes_lists,
                          const std::string& encoding, Findings& findings);

}  // namespace datavet::voc
