#pragma once

#include "layout/layout.hpp"

namespace datavet::tar {

struct Shard {
  std::string path;  ///< From the root.
  std::string split;
};

/// For a check, lists the kept keys of each shard in SHARD.keys. For a fix, rewrites each shard that must change.
std::unique_ptr<Sink> make_writer(const FileTree& tree, const std::vector<Shard>& shards, const Findings& findings,
                                  const std::string& folder, Purpose purpose);

}  // namespace datavet::tar
