#pragma once

#include <vector>

#include "image/facts.hpp"
#include "image/scan/cursor.hpp"

namespace datavet::image {

/// A JPEG, PNG or WebP file without its EXIF, XMP and text, and without a colour profile that is too large. The
/// orientation is kept. Empty for other formats.
std::vector<std::uint8_t> strip_metadata(Bytes file, const Facts& facts);

}  // namespace datavet::image
