#pragma once

#include "layout/layout.hpp"

namespace datavet {

/// Opens a dataset that has an Ultralytics data.yaml, or that has YOLO label files without one.
std::unique_ptr<Layout> open_yolo(Location& location);

}  // namespace datavet
