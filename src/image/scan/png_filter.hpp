#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace datavet::image::png {

/// Turns filtered rows of 8-bit RGB or RGBA into rows without a filter, in place. Each row starts with its filter's
/// number, which must be valid. libpng takes a byte at a time, and this takes a pixel.
void remove_filters(std::span<std::uint8_t> rows, std::size_t row_size, std::size_t pixel_size);

}  // namespace datavet::image::png
