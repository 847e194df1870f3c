#pragma once

#include <memory>
#include <string>
#include <vector>

#include "layout/layout.hpp"
#include "support/memory_source.hpp"

namespace datavet::test {

/// Opens a dataset in memory. `path` starts at `memory_root`.
std::unique_ptr<Layout> open_in_memory(const Files& files, const Settings& settings = {}, const std::string& path = "");

/// Every sample in input order, as the layout gives it: no image has been probed.
std::vector<Sample> read_samples(Layout& layout);

/// A plain tar file, whose members are in the order of their names.
std::string tar_of(const Files& members);

/// The rules' ids, with spaces between them.
std::string rules_of(const Findings& findings);

}  // namespace datavet::test
