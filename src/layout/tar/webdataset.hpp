#pragma once

#include "layout/layout.hpp"

namespace datavet {
namespace tar {

/// Whether the name is that of a tar file, compressed or not.
bool is_shard_name(std::string_view path);

}  // namespace tar

/// One tar shard, or a folder with some and with few images outside them.
std::unique_ptr<Layout> open_webdataset(Location& location);

}  // namespace datavet
