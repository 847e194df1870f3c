#pragma once

#include <memory>
#include <vector>

#include "image/facts.hpp"
#include "image/scan/cursor.hpp"
#include "image/scan/raster.hpp"

namespace datavet::image::png {

struct Layout {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  int bits_per_pixel = 0;
  bool interlaced = false;
};

/// Inflated, but still filtered.
struct Rows {
  std::unique_ptr<std::uint8_t[]> storage;
  Bytes bytes;
};

/// Inflates the pixel data, and checks its length, its checksum and each row's filter. Returns the rows, unless they
/// were too many to hold at once or the stream is irregular.
Rows check_rows(Bytes packed, const Layout& layout, Facts& facts);

/// A PNG file of `chunks`, which are whole ones, and `rows` without compression. With it a decoder does not inflate
/// everything again, more slowly, and meets no chunk that it might be stricter about than Pillow is.
std::vector<std::uint8_t> store_rows(std::span<const Bytes> chunks, Bytes rows);

/// For rows of 8-bit RGB or RGBA whose filters have been removed.
Raster raster_of(Bytes rows, const Layout& layout);

}  // namespace datavet::image::png
