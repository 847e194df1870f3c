#pragma once

#include "layout/layout.hpp"

namespace datavet {

/// One folder of images for each class, with or without folders for splits above them.
std::unique_ptr<Layout> open_class_folders(Location& location);

/// Images without labels, at any depth; or one image.
std::unique_ptr<Layout> open_images(Location& location);

}  // namespace datavet
