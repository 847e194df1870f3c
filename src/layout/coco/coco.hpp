#pragma once

#include "layout/layout.hpp"

namespace datavet {

/// One COCO JSON file, or a folder with some: instances, keypoints or captions.
std::unique_ptr<Layout> open_coco(Location& location);

}  // namespace datavet
