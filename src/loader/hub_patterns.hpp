#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "loader/hub_card.hpp"

// The names and glob patterns by which Hugging Face finds the files of each split.
namespace datavet::hub {

/// A name such as train-00001-of-00004-0123456789abcdef.parquet.
struct NumberedName {
  std::string_view before;  ///< "train"
  std::uint64_t index = 0;
  std::uint64_t total = 0;
  std::string_view after;  ///< ".parquet": the hash is left out.
};

std::optional<NumberedName> numbered_name(std::string_view name);

bool has_wildcards(std::string_view pattern);

/// Whether the loader's search for `pattern` finds `path`. It skips hidden names and folders that start with "__",
/// unless the pattern spells them.
bool finds(std::string_view pattern, std::string_view path);

/// The splits of a folder for which no card has data_files. `paths` start at that folder.
SplitPatterns guess_splits(const std::vector<std::string_view>& paths);

/// The splits of files that are all called SPLIT-NNNNN-of-NNNNN, or all lie as SPLIT/NNNN.parquet, as in the Hub's
/// converted branch. Empty for any other files.
SplitPatterns splits_of_export(const std::vector<std::string_view>& paths);

}  // namespace datavet::hub
