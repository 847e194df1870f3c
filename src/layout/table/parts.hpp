#pragma once

#include "layout/part.hpp"
#include "layout/table/roles.hpp"
#include "layout/table/shard.hpp"

namespace datavet::table {

/// A shard, and how its rows are read.
struct ShardReading {
  const FileTree& tree;
  const Shard& shard;
  const Roles& roles;
  std::uint32_t position = 0;  ///< Among the layout's shards.
};

/// Appends a part for each run of row groups, and numbers it. A shard that cannot be opened has none.
void add_parts(const ShardReading& reading, std::vector<std::unique_ptr<Part>>& parts);

/// As `Layout::read_members`. It reads only the row groups that hold the images.
std::uint64_t read_embedded_images(const ShardReading& reading, const std::vector<ImageFile*>& images,
                                   std::uint64_t budget);

}  // namespace datavet::table
