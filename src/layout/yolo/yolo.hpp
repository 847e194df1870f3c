#pragma once

#include "layout/layout.hpp"

namespace datavet {

/// A data.yaml for Ultralytics, or images with YOLO label files and none.
std::unique_ptr<Layout> open_yolo(Location& location);

}  // namespace datavet
