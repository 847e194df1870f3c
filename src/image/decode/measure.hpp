#pragma once

#include "image/facts.hpp"
#include "image/scan/raster.hpp"

namespace datavet::image {

Pixels measure_pixels(const Raster& raster);

/// `facts` says how the file stores its samples, which decides how Pillow shows them.
Histogram count_values(const Raster& raster, const Facts& facts);

}  // namespace datavet::image
