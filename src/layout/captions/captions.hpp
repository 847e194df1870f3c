#pragma once

#include "layout/layout.hpp"

namespace datavet {

/// Opens a folder in which most images have a .txt or .caption file next to them.
std::unique_ptr<Layout> open_captions(Location& location);

}  // namespace datavet
