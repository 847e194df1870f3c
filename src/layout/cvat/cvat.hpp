#pragma once

#include <memory>

#include "layout/layout.hpp"

namespace datavet {

/// Exports in the format "CVAT for images", each of which is one XML file.
std::unique_ptr<Layout> open_cvat(Location& location);

}  // namespace datavet
