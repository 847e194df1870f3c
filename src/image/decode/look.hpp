#pragma once

#include "image/facts.hpp"
#include "image/scan/raster.hpp"

namespace datavet::image {

/// `facts.pixels` must have been measured.
Look measure_look(const Raster& raster, const Facts& facts);

}  // namespace datavet::image
