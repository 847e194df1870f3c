#pragma once

#include <memory>

#include "layout/layout.hpp"

namespace datavet {

/// One JSON, JSONL or Parquet file of conversations about images, or a folder with some.
std::unique_ptr<Layout> open_chat(Location& location);

}  // namespace datavet
