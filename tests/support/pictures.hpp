#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace datavet::test {

/// A healthy RGB PNG, different for each seed.
std::string picture(std::uint32_t seed, std::uint32_t width = 64, std::uint32_t height = 48);

/// A healthy JPEG of 64 by 48 pixels, different for each seed.
std::string jpeg_picture(std::uint32_t seed);

/// A PNG of 32 by 32 pixels around a colour 0xRRGGBB, different for each seed.
std::string tinted(std::uint32_t seed, std::uint32_t colour);

/// Picture number `seed` as a grid of 8 by 8 colours, at any size. `gain_percent` and `lift` scale and shift its
/// levels.
std::string tiles(std::uint32_t seed, std::uint32_t width, std::uint32_t height, int gain_percent = 100, int lift = 0);

/// A grey PNG of upright stripes with these values.
std::string stripes(const std::vector<int>& values, std::uint32_t width = 64, std::uint32_t height = 48);

/// The same with the values in 2, 3 or 4 channels, of which an even number ends in an opaque alpha.
std::string stripes_in_channels(const std::vector<int>& values, int channels);

/// The same as indices, in a palette that gives each a colour 0xRRGGBB.
std::string stripes_in_palette(const std::vector<int>& values, const std::vector<std::uint32_t>& colours);

/// An RGB PNG of upright stripes with these colours.
std::string stripes_in_colours(const std::vector<std::uint32_t>& colours);

/// A black one-bit PNG, which is small however many pixels it has.
std::string vast_picture(std::uint32_t width, std::uint32_t height);

}  // namespace datavet::test
