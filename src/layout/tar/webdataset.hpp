#pragma once

#include "layout/layout.hpp"

namespace datavet {

/// One tar shard, or a folder with some and with few images outside them.
std::unique_ptr<Layout> open_webdataset(Location& location);

}  // namespace datavet
