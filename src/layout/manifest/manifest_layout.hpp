#pragma once

#include "layout/layout.hpp"

namespace datavet {

/// A folder with metadata.jsonl or metadata.csv files, or nearly those names.
std::unique_ptr<Layout> open_metadata(Location& location);

/// One JSONL or CSV file, or a folder with some that name images.
std::unique_ptr<Layout> open_other_manifests(Location& location);

}  // namespace datavet
