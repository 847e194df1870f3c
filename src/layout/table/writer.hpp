#pragma once

#include "layout/layout.hpp"
#include "layout/table/shard.hpp"

namespace datavet::table {

/// For a check, it lists the kept rows of each file. For a fix, it writes the files that change, and the card.
std::unique_ptr<Sink> make_writer(const Layout& layout, const hub::Repository& repository,
                                  const std::vector<Shard>& shards, const std::string& folder, Purpose purpose);

}  // namespace datavet::table
