#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "image/scan/cursor.hpp"

namespace datavet::image {

struct PaletteEntry {
  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;
  std::uint8_t alpha = 255;
};

/// A decoded image, whichever codec made it. Rows run from the top, without padding.
struct Raster {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  int channels = 1;  ///< Grey or an index; grey and alpha; BGR; or BGRA.
  std::variant<std::vector<std::uint8_t>, std::vector<std::uint16_t>, std::vector<std::int32_t>, std::vector<float>>
      samples;
  std::vector<PaletteEntry> palette;  ///< If not empty, the samples are 8-bit indices.

  int reduction = 1;  ///< The image is this many times as wide and as high.
  /// It is RGB or RGBA. Only `measure_pixels` and `measure_look` take such a raster.
  bool is_red_first = false;

  /// Makes room for the samples, all 0.
  template <class Sample>
  std::vector<Sample>& allocate() {
    return samples.emplace<std::vector<Sample>>(std::size_t{width} * height * channels);
  }
};

/// Sample `index` of a row that packs samples of 1, 2, 4 or 8 bits from the top of each byte.
inline std::uint8_t packed_sample(Bytes row, std::size_t index, unsigned bits) {
  return row[index * bits / 8] >> (8 - bits - index * bits % 8) & ((1 << bits) - 1);
}

/// Pillow opens a BMP or a GIF as grey if each index of its palette stands for that level of grey.
inline bool is_grey_ramp(std::span<const PaletteEntry> palette) {
  for (std::size_t i = 0; i < palette.size(); ++i) {
    if (palette[i].red != i || palette[i].green != i || palette[i].blue != i) return false;
  }
  return true;
}

// The formats below are so plain that their scanners can unpack them. OpenCV would turn the indices of the first into
// colours, and spill some of the second to disk.

/// For a BMP of up to 8 bits a pixel that `scan_bmp` has passed.
Raster unpack_indexed_bmp(Bytes file);
/// For a file that `scan_pnm` has passed.
Raster unpack_pnm(Bytes file);

}  // namespace datavet::image
