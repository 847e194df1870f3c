#pragma once

#include <optional>
#include <string>
#include <vector>

#include "listing/file_tree.hpp"
#include "loader/chat_dialect.hpp"
#include "model/finding.hpp"
#include "parse/value.hpp"

namespace datavet::chat {

/// LLaMA-Factory's dataset_info.json, which names the columns and the roles of each file.
class DatasetInfo {
 public:
  static constexpr std::size_t most_bytes = 16 << 20;

  /// Reads the nearest such file in `folder` or above it, within the tree.
  DatasetInfo(const FileTree& tree, std::string_view folder, const std::string& encoding);

  /// The entry that names this file or its folder, or null.
  [[nodiscard]] const Value* entry_for(std::string_view file) const;

  std::string path;   ///< Empty if there is no such file.
  std::string error;  ///< Why it cannot be parsed.

 private:
  Value entries_;
};

/// The dialect that an entry declares. If the first rows do not have it, this reports why, and prefers the dialect
/// that was `found` in them. It returns nothing for a file that holds no conversations.
std::optional<Dialect> declared_dialect(const Value& entry, const std::vector<Value>& rows,
                                        const std::optional<Dialect>& found, const std::string& file,
                                        Findings& findings);

}  // namespace datavet::chat
