#pragma once

#include "layout/layout.hpp"

namespace datavet {

/// Opens a folder with files named metadata.jsonl, .csv or .parquet, or with a close variant of those names.
std::unique_ptr<Layout> open_metadata(Location& location);

/// One JSONL, CSV or Parquet file, or a folder with some that name images.
std::unique_ptr<Layout> open_other_manifests(Location& location);

/// One text file with a path and a label or a mask on each line, or a folder with some.
std::unique_ptr<Layout> open_lists(Location& location);

}  // namespace datavet
