#pragma once

#include <string>
#include <string_view>

#include "image/facts.hpp"

// Files for the tests, held in strings because those are easy to cut and splice.
namespace datavet::image::test {

/// A file of testdata/images.
std::string fixture(std::string_view name);

/// Probes with pixels, having checked that the verdict is the same without.
Facts examine(std::string_view file);
Histogram histogram_of(std::string_view file);

bool is_sound(const Facts& facts);
/// Whether the facts show that the file cannot be trained on.
bool is_refused(const Facts& facts);
bool mentions(std::string_view text, std::string_view part);

std::string big_endian(std::uint64_t value, int size);
std::string little_endian(std::uint64_t value, int size);

struct JpegRecipe {
  int width = 61;
  int height = 45;
  int channels = 3;
  int quality = 90;
  int across = 1;  ///< The sampling of the first channel.
  int down = 1;
  int restart_interval = 0;
  bool progressive = false;
  bool arithmetic = false;
  std::uint8_t (*sample)(int x, int y) = nullptr;  ///< By default, a gradient with noise.
};
std::string make_jpeg(const JpegRecipe& recipe);
/// Puts an application segment first in a JPEG.
std::string with_segment(std::string jpeg, int application, std::string_view body);

std::string zlib_stream(std::string_view bytes);
std::string png_chunk(std::string_view type, std::string_view body);
/// An 8-bit grey PNG around `chunks`, which must include its pixel data.
std::string grey_png(std::uint32_t width, std::uint32_t height, std::string_view chunks);
/// Puts a chunk after the header of a PNG.
std::string with_chunk(std::string png, std::string_view type, std::string_view body);

}  // namespace datavet::image::test
