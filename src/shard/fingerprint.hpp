#pragma once

#include "layout/layout.hpp"

// Hashes of the data and of the settings. All the shards of a check must have the same ones.
namespace datavet::shard {

/// Covers which part of the tree `path` names, every file's name, all of each manifest, and the size and the start of
/// up to 4,096 other files, spread evenly. Reading more would make each shard do the work of all.
Digest fingerprint_of_data(const FileTree& tree, const std::string& path, unsigned jobs);

/// Covers the settings that can change a finding.
Digest fingerprint_of_settings(const Settings& settings);

}  // namespace datavet::shard
