#pragma once

#include <string>
#include <vector>

#include "loader/hub_repository.hpp"

// What `load_from_disk` loads from the folders that `save_to_disk` writes.
namespace datavet::hub {

/// Whether `folder` was written by `save_to_disk`, or all the tables lie in folders that were.
bool is_saved_to_disk(const FileTree& tree, const std::string& folder, const std::vector<std::string>& tables);

/// Several saved datasets side by side become configurations that are named after their folders.
std::vector<Split> saved_splits(const FileTree& tree, const std::string& folder, const std::vector<std::string>& tables,
                                Findings& findings);

}  // namespace datavet::hub
