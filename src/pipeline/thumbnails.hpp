#pragma once

#include "layout/layout.hpp"
#include "pipeline/image_tools.hpp"
#include "report/gallery.hpp"

namespace datavet {

/// Fills in the bytes of those that the cache has or that can be made.
void make_thumbnails(std::vector<Thumbnail>& thumbnails, const Layout& layout, unsigned jobs, ImageTools& tools);

}  // namespace datavet
