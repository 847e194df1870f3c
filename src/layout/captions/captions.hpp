#pragma once

#include "layout/layout.hpp"

namespace datavet {

/// Images of which most have a .txt or .caption file beside them.
std::unique_ptr<Layout> open_captions(Location& location);

}  // namespace datavet
