#pragma once

#include "image/facts.hpp"
#include "image/scan/raster.hpp"

namespace datavet::image {

/// The largest of 8, 4, 2 and 1 by which a side can be divided and still have `least` pixels.
int reduction_to(std::uint32_t side, std::uint32_t least);

/// How much smaller an image is made before its look is measured. JPEG's decoder does that almost for free, and the
/// other formats follow it, so that an image measures the same in each.
int reduction_for_look(const Facts& facts);

/// `facts.pixels` must have been measured.
Look measure_look(const Raster& raster, const Facts& facts);

}  // namespace datavet::image
