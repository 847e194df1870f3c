#pragma once

#include <string>
#include <vector>

#include "listing/file_tree.hpp"
#include "model/finding.hpp"

// Shards that should be there and are not.
namespace datavet::hub {

/// `named_by` is the metadata file that names the file or pattern.
void report_missing(Findings& findings, const std::string& named_by, const std::string& pattern);

/// Reports the gaps and the leftovers among names that end in -NNNNN-of-NNNNN, and returns whether there are none.
/// `paths` are what a search found for one split. A shard that the search passed over on purpose is no gap.
bool check_numbering(const FileTree& tree, const std::vector<std::string>& paths, Findings& findings);

}  // namespace datavet::hub
