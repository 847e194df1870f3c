#pragma once

#include <string>
#include <string_view>

#include "listing/file_tree.hpp"
#include "model/sample.hpp"

namespace datavet {

/// An image that was found by listing the dataset.
ImageFile image_at(const FileTree& tree, const FileTree::Entry& entry);

/// The folder and suffix that a loader adds to the paths in a manifest.
struct PathFrame {
  std::string base;        ///< The folder that the paths are relative to, given from the root.
  std::string suffix;      ///< ".jpg", where the manifest holds only ids.
  bool is_chosen = false;  ///< The user named the folder, so it may lie outside the dataset.
};

/// Finds the file that a record names and adds it to the sample's images. Reports problems with how the path is
/// written, and repairs a path that can only mean one file.
ImageFile& locate(const FileTree& tree, const PathFrame& frame, const Value& written, std::string_view field,
                  Sample& sample);

/// The base folder and suffix with which most paths of a manifest in `folder` exist; nothing if none of them do.
std::optional<PathFrame> find_frame(const FileTree& tree, std::string_view folder,
                                    const std::vector<std::string>& paths);

/// The nearest folder, from `folder` up, that holds the files which these paths name.
std::string find_root(const Source& source, const std::string& folder, const std::vector<std::string>& paths);

}  // namespace datavet
