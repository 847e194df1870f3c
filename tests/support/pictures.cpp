#include "support/pictures.hpp"

#include <zlib.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <random>

// jpeglib.h needs <cstdio> before it.
#include <jpeglib.h>

namespace datavet::test {
namespace {

std::string big_endian(std::uint32_t number) {
  return {static_cast<char>(number >> 24), static_cast<char>(number >> 16), static_cast<char>(number >> 8),
          static_cast<char>(number)};
}

const Bytef* bytes_of(const std::string& text) { return reinterpret_cast<const Bytef*>(text.data()); }

std::string chunk(const std::string& type_and_body) {
  return big_endian(type_and_body.size() - 4) + type_and_body +
         big_endian(crc32(0, bytes_of(type_and_body), type_and_body.size()));
}

std::string png(std::uint32_t width, std::uint32_t height, char depth, char colour, const std::string& rows) {
  uLongf size = compressBound(rows.size());
  std::string packed(size, '\0');
  compress2(reinterpret_cast<Bytef*>(packed.data()), &size, bytes_of(rows), rows.size(), 1);
  return "\x89PNG\r\n\x1a\n" +
         chunk("IHDR" + big_endian(width) + big_endian(height) + std::string{depth, colour, 0, 0, 0}) +
         chunk("IDAT" + packed.substr(0, size)) + chunk("IEND");
}

}  // namespace

std::string picture(std::uint32_t seed, std::uint32_t width, std::uint32_t height) {
  constexpr std::uint32_t cell = 4;
  std::mt19937 random(seed);
  std::string rows;
  std::string row;
  for (std::uint32_t y = 0; y < height; ++y) {
    if (y % cell == 0) row.clear();
    while (row.size() < std::size_t{3} * width) {
      const std::string colour = big_endian(random()).substr(1);
      for (std::uint32_t x = 0; x < cell; ++x) row += colour;
    }
    rows += '\0';
    rows += row.substr(0, std::size_t{3} * width);
  }
  return png(width, height, 8, 2, rows);
}

std::string jpeg_picture(std::uint32_t seed) {
  jpeg_compress_struct encoder{};
  jpeg_error_mgr errors{};
  encoder.err = jpeg_std_error(&errors);
  jpeg_create_compress(&encoder);
  unsigned char* bytes = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&encoder, &bytes, &size);
  encoder.image_width = 64;
  encoder.image_height = 48;
  encoder.input_components = 3;
  encoder.in_color_space = JCS_RGB;
  jpeg_set_defaults(&encoder);
  jpeg_start_compress(&encoder, TRUE);

  constexpr std::size_t cell = 4;
  std::mt19937 random(seed);
  std::vector<JSAMPLE> row(std::size_t{3} * encoder.image_width);
  while (encoder.next_scanline < encoder.image_height) {
    for (std::size_t at = 0; at < row.size() && encoder.next_scanline % cell == 0; ++at)
      row[at] = at / 3 % cell == 0 ? static_cast<JSAMPLE>(random()) : row[at - 3];
    JSAMPROW start = row.data();
    jpeg_write_scanlines(&encoder, &start, 1);
  }
  jpeg_finish_compress(&encoder);
  jpeg_destroy_compress(&encoder);
  const std::unique_ptr<unsigned char, decltype(&std::free)> owner(bytes, &std::free);
  return {reinterpret_cast<const char*>(bytes), size};
}

std::string tinted(std::uint32_t seed, std::uint32_t colour) {
  constexpr std::uint32_t side = 32;
  std::mt19937 random(seed);
  std::string rows;
  for (std::uint32_t y = 0; y < side; ++y) {
    rows += '\0';
    for (std::uint32_t x = 0; x < side; ++x) {
      for (const char level : big_endian(colour).substr(1))
        rows += static_cast<char>(static_cast<std::uint8_t>(level) / 2 + random() % 128);
    }
  }
  return png(side, side, 8, 2, rows);
}

std::string tiles(std::uint32_t seed, std::uint32_t width, std::uint32_t height, int gain_percent, int lift) {
  constexpr std::uint32_t count = 8;
  std::mt19937 random(seed);
  std::string colours(std::size_t{3} * count * count, '\0');
  for (char& level : colours) level = static_cast<char>(random() % 256 * gain_percent / 100 + lift);
  std::string rows;
  for (std::uint32_t y = 0; y < height; ++y) {
    rows += '\0';
    for (std::uint32_t x = 0; x < width; ++x)
      rows += colours.substr(std::size_t{3} * (y * count / height * count + x * count / width), 3);
  }
  return png(width, height, 8, 2, rows);
}

std::string stripes(const std::vector<int>& values, std::uint32_t width, std::uint32_t height) {
  std::string row(1, '\0');
  for (std::uint32_t x = 0; x < width; ++x) row += static_cast<char>(values[x * values.size() / width]);
  std::string rows;
  for (std::uint32_t y = 0; y < height; ++y) rows += row;
  return png(width, height, 8, 0, rows);
}

std::string stripes_in_channels(const std::vector<int>& values, int channels) {
  std::string row(1, '\0');
  for (std::size_t x = 0; x < 64; ++x) {
    row.append(channels < 3 ? 1 : 3, static_cast<char>(values[x * values.size() / 64]));
    if (channels % 2 == 0) row += '\xff';
  }
  std::string rows;
  for (int y = 0; y < 48; ++y) rows += row;
  const int colour_type = (channels < 3 ? 0 : 2) + (channels % 2 == 0 ? 4 : 0);
  return png(64, 48, 8, static_cast<char>(colour_type), rows);
}

std::string stripes_in_palette(const std::vector<int>& values, const std::vector<std::uint32_t>& colours) {
  std::string palette(std::size_t{3} * 256, '\0');
  for (std::size_t i = 0; i < values.size(); ++i)
    palette.replace(std::size_t{3} * values[i], 3, big_endian(colours.at(i)).substr(1));
  const std::string header = chunk("IHDR" + big_endian(64) + big_endian(48) + std::string{8, 3, 0, 0, 0});
  return stripes(values).replace(8, header.size(), header + chunk("PLTE" + palette));
}

std::string stripes_in_colours(const std::vector<std::uint32_t>& colours) {
  std::string row(1, '\0');
  for (std::size_t x = 0; x < 64; ++x) row += big_endian(colours[x * colours.size() / 64]).substr(1);
  std::string rows;
  for (int y = 0; y < 48; ++y) rows += row;
  return png(64, 48, 8, 2, rows);
}

std::string vast_picture(std::uint32_t width, std::uint32_t height) {
  return png(width, height, 1, 0, std::string(std::size_t{height} * (1 + (width + 7) / 8), '\0'));
}

}  // namespace datavet::test
