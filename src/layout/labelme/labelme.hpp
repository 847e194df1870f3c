#pragma once

#include <memory>

#include "layout/layout.hpp"

namespace datavet {

/// Images with a JSON file each, as LabelMe saves them.
std::unique_ptr<Layout> open_labelme(Location& location);

}  // namespace datavet
