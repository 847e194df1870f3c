#pragma once

#include "layout/layout.hpp"

namespace datavet {

/// Parquet or Arrow files that hold their images. A table that only names image files is a manifest instead.
std::unique_ptr<Layout> open_tables(Location& location);

}  // namespace datavet
