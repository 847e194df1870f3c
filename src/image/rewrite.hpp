#pragma once

#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

#include "image/facts.hpp"

namespace datavet::image {

/// Changes to an image file. It keeps its format.
struct Rewrite {
  /// Removes EXIF, XMP and text but for the orientation, and touches no pixel.
  bool strip_metadata = false;
  bool turn_upright = false;
  /// Scales to 8 bits, and lays an alpha channel on white.
  bool to_rgb8 = false;
  bool replace_non_finite = false;
  double nan_value = 0;
  double inf_value = 0;  ///< With its sign turned for minus infinity.
  bool map_255_to_1 = false;
  /// Replaces each of these colours, given as 0xRRGGBB, by its position. The image must have no others.
  std::vector<std::uint32_t> colours;

  [[nodiscard]] bool changes_pixels() const {
    return turn_upright || to_rgb8 || replace_non_finite || map_255_to_1 || !colours.empty();
  }
  [[nodiscard]] bool any() const { return strip_metadata || changes_pixels(); }
  auto members() {
    return std::tie(strip_metadata, turn_upright, to_rgb8, replace_non_finite, nan_value, inf_value, map_255_to_1,
                    colours);
  }
};

/// The new file; empty if it cannot be made. `facts` are those of `file`. Only worker processes call this.
std::vector<std::uint8_t> rewrite(std::span<const std::uint8_t> file, const Facts& facts, const Rewrite& wanted);

}  // namespace datavet::image
