#include "image/samples.hpp"

#include <doctest/doctest.h>
#include <zlib.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>

// jpeglib.h needs <cstdio> before it.
#include <jpeglib.h>

#include "image/probe.hpp"
#include "image/scan/cursor.hpp"

namespace datavet::image::test {

std::string fixture(std::string_view name) {
  std::ifstream file(std::string(SOURCE_DIR "/testdata/images/").append(name), std::ios::binary);
  REQUIRE(file.is_open());
  return {std::istreambuf_iterator<char>(file), {}};
}

Facts examine(std::string_view file) {
  // A copy of the exact size lets AddressSanitizer see a read past the end.
  const std::vector<std::uint8_t> bytes(file.begin(), file.end());
  Facts full = probe(bytes, {.pixels = true});
  Facts fast = probe(bytes, {.pixels = false});
  if (!full.floating) fast.pixels = full.pixels;
  fast.look = full.look;
  CHECK(fast == full);
  return full;
}

Histogram histogram_of(std::string_view file) {
  return probe(as_bytes(file), {.pixels = false, .histogram = true}).histogram;
}

bool is_sound(const Facts& facts) {
  return !is_refused(facts) && facts.damage == Damage::none && facts.support == Support::checked &&
         facts.metadata_fault.empty() && facts.pixels.measured;
}

bool is_refused(const Facts& facts) {
  return facts.content != Content::image || facts.damage == Damage::truncated || facts.damage == Damage::corrupt ||
         facts.support == Support::unloadable || !facts.oversized_chunk.empty();
}

bool mentions(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

std::string little_endian(std::uint64_t value, int size) {
  std::string bytes;
  for (int i = 0; i < size; ++i) bytes += static_cast<char>(value >> 8 * i);
  return bytes;
}

std::string big_endian(std::uint64_t value, int size) {
  const std::string bytes = little_endian(value, size);
  return {bytes.rbegin(), bytes.rend()};
}

std::string make_jpeg(const JpegRecipe& recipe) {
  jpeg_error_mgr errors{};
  jpeg_compress_struct encoder{.err = jpeg_std_error(&errors)};
  jpeg_create_compress(&encoder);
  unsigned char* buffer = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&encoder, &buffer, &size);
  encoder.image_width = recipe.width;
  encoder.image_height = recipe.height;
  encoder.input_components = recipe.channels;
  encoder.in_color_space = recipe.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_set_defaults(&encoder);
  jpeg_set_quality(&encoder, recipe.quality, TRUE);
  encoder.comp_info[0].h_samp_factor = recipe.across;
  encoder.comp_info[0].v_samp_factor = recipe.down;
  encoder.restart_interval = recipe.restart_interval;
  encoder.arith_code = recipe.arithmetic ? TRUE : FALSE;
  if (recipe.progressive) jpeg_simple_progression(&encoder);

  jpeg_start_compress(&encoder, TRUE);
  std::vector<std::uint8_t> row(static_cast<std::size_t>(recipe.width) * recipe.channels);
  std::uint32_t noise = 1;
  for (int y = 0; y < recipe.height; ++y) {
    for (int i = 0; i < std::ssize(row); ++i) {
      noise = noise * 1'664'525 + 1'013'904'223;
      row[i] = recipe.sample != nullptr ? recipe.sample(i / recipe.channels, y) : i + 3 * y + (noise >> 27);
    }
    JSAMPROW rows = row.data();
    jpeg_write_scanlines(&encoder, &rows, 1);
  }
  jpeg_finish_compress(&encoder);
  jpeg_destroy_compress(&encoder);
  std::string file(buffer, buffer + size);
  std::free(buffer);
  return file;
}

std::string with_segment(std::string jpeg, int application, std::string_view body) {
  return jpeg.insert(2, big_endian(0xFFE0 + application, 2) + big_endian(body.size() + 2, 2).append(body));
}

std::string zlib_stream(std::string_view bytes) {
  uLongf size = compressBound(bytes.size());
  std::string packed(size, '\0');
  REQUIRE(compress(reinterpret_cast<Bytef*>(packed.data()), &size, as_bytes(bytes).data(), bytes.size()) == Z_OK);
  return packed.substr(0, size);
}

std::string png_chunk(std::string_view type, std::string_view body) {
  const std::string summed = std::string(type).append(body);
  return big_endian(body.size(), 4) + summed + big_endian(crc32(0, as_bytes(summed).data(), summed.size()), 4);
}

std::string grey_png(std::uint32_t width, std::uint32_t height, std::string_view chunks) {
  const auto header = png_chunk("IHDR", big_endian(width, 4) + big_endian(height, 4) + little_endian(8, 5));
  return ("\x89PNG\r\n\x1A\n" + header).append(chunks) + png_chunk("IEND", "");
}

std::string with_chunk(std::string png, std::string_view type, std::string_view body) {
  return png.insert(33, png_chunk(type, body));
}

}  // namespace datavet::image::test
