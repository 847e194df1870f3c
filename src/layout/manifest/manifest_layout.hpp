#pragma once

#include "layout/layout.hpp"

namespace datavet {

/// Opens a folder with files named metadata.jsonl or metadata.csv, or with a close variant of those names.
std::unique_ptr<Layout> open_metadata(Location& location);

/// One JSONL or CSV file, or a folder with some that name images.
std::unique_ptr<Layout> open_other_manifests(Location& location);

}  // namespace datavet
