#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "source/zip_archive.hpp"

namespace datavet {

/// The folders, files and links that unpacking a zip file would give. Paths are from its root.
class ZipNames {
 public:
  struct Node {
    const ZipMember* member = nullptr;       ///< Null for a folder.
    std::vector<std::string_view> children;  ///< Their paths.
  };

  struct Resolved {
    std::string path;  ///< With links resolved, if it exists.
    const Node* node = nullptr;
    int error = 0;  ///< Why there is no node.
  };

  /// The archive must outlive this. Throws an Error if a name is both a file and a folder.
  explicit ZipNames(const ZipArchive& archive);

  /// Follows links. One that leads out of the zip file is broken.
  [[nodiscard]] Resolved resolve(std::string_view path) const;
  /// The target of the link, or null if this is none. The folders of `path` must be resolved.
  [[nodiscard]] const std::string* link_target(std::string_view path) const;
  /// Whether an entry of `children` is a folder, and no link to one.
  [[nodiscard]] bool is_folder(std::string_view child) const { return nodes_.at(child).member == nullptr; }

 private:
  /// Finds or makes the node, and the folders above it.
  Node& add(std::string_view path);

  std::unordered_map<std::string_view, Node> nodes_;
  std::unordered_map<std::string_view, std::string> links_;
};

}  // namespace datavet
