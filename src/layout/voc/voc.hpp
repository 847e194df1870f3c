#pragma once

#include <memory>

#include "layout/layout.hpp"

namespace datavet {

/// Pascal VOC's XML files: in the VOCdevkit tree, in a folder beside the images, or among them.
std::unique_ptr<Layout> open_voc(Location& location);

}  // namespace datavet
