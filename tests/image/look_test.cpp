#include "image/decode/look.hpp"

#include <array>

#include "support/doctest.hpp"

namespace datavet::image::test {
namespace {

constexpr std::uint32_t last = 95;

/// One picture, as a file with this orientation stores it.
template <class Sample>
Look look_of(std::uint8_t orientation, int channels, Sample scale) {
  Raster raster{last + 1, last + 1, channels};
  auto sample = raster.allocate<Sample>().begin();
  for (std::uint32_t row = 0; row <= last; ++row) {
    for (std::uint32_t column = 0; column <= last; ++column) {
      // Where EXIF says that each stored pixel is shown.
      const std::array across{column, last - column, last - column, column, row, last - row, last - row, row};
      const std::array down{row, row, last - row, last - row, column, column, last - column, last - column};
      const std::uint32_t cell = across.at(orientation - 1) / 12 * 8 + down.at(orientation - 1) / 12;
      sample = std::fill_n(sample, channels, static_cast<Sample>(cell * cell * 37 % 256 * scale));
    }
  }
  return measure_look(
      raster,
      {.width = last + 1, .height = last + 1, .orientation = orientation, .pixels = {.highest = 255.0 * scale}});
}

TEST_CASE("a picture has one likeness, whichever way up and in whatever samples it is stored") {
  const Look upright = look_of<std::uint8_t>(1, 3, 1);
  REQUIRE(upright.likeness.grid.size() == 256);
  for (std::uint8_t orientation = 2; orientation <= 8; ++orientation)
    CHECK(look_of<std::uint8_t>(orientation, 3, 1).likeness == upright.likeness);
  CHECK(look_of<std::uint8_t>(1, 1, 1) == upright);
  CHECK(look_of<std::uint8_t>(1, 4, 1) == upright);
  CHECK(look_of<std::uint16_t>(1, 2, 16) == upright);
}

}  // namespace
}  // namespace datavet::image::test
