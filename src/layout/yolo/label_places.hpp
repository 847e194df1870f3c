#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "layout/yolo/image_list.hpp"

namespace datavet::yolo {

/// Where Ultralytics looks for the labels of an image. Both paths start from the root, or are absolute.
std::string label_path_of(std::string_view image);

/// The label file of an image. Its paths start from the root, or are absolute if they lie outside.
struct LabelPlace {
  std::string sought;  ///< Where Ultralytics looks for it.
  /// `sought` if that file exists. Otherwise a file elsewhere that is clearly meant for the image, or empty.
  std::string found;

  [[nodiscard]] bool is_misplaced() const { return !found.empty() && found != sought; }
};

LabelPlace find_label(const FileTree& tree, const ImageList& images, const Item& item);

/// Whether the file starts with a row of numbers.
bool holds_rows(const FileTree& tree, const std::string& path);

/// The text of a label file, or nothing if it cannot be read.
std::optional<std::string> label_text(const FileTree& tree, const std::string& path);

}  // namespace datavet::yolo
