#pragma once

#include "image/scan/raster.hpp"

namespace cv {
class Mat;
}

// Conversions between a Raster and an OpenCV matrix.
namespace datavet::image {

/// The samples as they are, not copied.
cv::Mat view_of(const Raster& raster);

/// Three channels, BGR, without alpha or palette. 8-bit samples stay so; deeper ones become floats, which for 16 bits
/// run from 0 to 1.
cv::Mat colours_of(const Raster& raster);

void turn_upright(cv::Mat& pixels, int orientation);

}  // namespace datavet::image
