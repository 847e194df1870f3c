#include <algorithm>
#include <array>

#include "image/scan/fault.hpp"
#include "image/scan/raster.hpp"
#include "image/scan/scan.hpp"

namespace datavet::image {
namespace {

enum class Compression : std::uint32_t { none, rle8, rle4, bit_fields };  // NOLINT(performance-enum-size)
using Masks = std::array<std::uint32_t, 4>;                               ///< Red, green, blue, alpha.

struct BmpHeader {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  bool top_down = false;
  unsigned bits = 0;
  Compression compression = Compression::none;
  Masks masks{};
  std::vector<PaletteEntry> palette;
  std::uint64_t data_offset = 0;

  bool run_length() const { return compression == Compression::rle8 || compression == Compression::rle4; }
  std::uint64_t row_size() const { return (std::uint64_t{width} * bits + 7) / 8; }
  std::uint64_t stride() const { return (row_size() + 3) / 4 * 4; }
};

void read_palette(Cursor& file, std::uint32_t colours, std::size_t entry_size, BmpHeader& header) {
  require(colours <= 256, "the palette has more than 256 colours");
  for (std::uint32_t i = 0; i < colours; ++i) {
    const Bytes entry = file.take(entry_size);
    header.palette.push_back({entry[2], entry[1], entry[0]});
  }
}

BmpHeader read_bmp_header(Bytes bytes) {
  constexpr std::size_t info_start = 14;
  Cursor file(bytes, std::endian::little);
  file.skip(10);
  BmpHeader header{.data_offset = file.u32()};
  const std::size_t info_size = file.u32();
  if (std::ranges::count(std::array<std::size_t, 7>{12, 40, 52, 56, 64, 108, 124}, info_size) == 0) {
    throw Fault::unloadable("Pillow does not know this kind of BMP header");
  }
  const bool oldest = info_size == 12;
  header.width = file.number(oldest ? 2 : 4);
  header.height = file.number(oldest ? 2 : 4);
  header.top_down = header.height >> 24 == 0xFF;
  if (header.top_down) header.height = -header.height;
  file.skip(2);
  header.bits = file.u16();
  std::uint32_t colours = 0;
  if (!oldest) {
    header.compression = Compression{file.u32()};
    file.skip(12);
    colours = file.u32();
    file.skip(4);
  }
  if (header.compression == Compression::bit_fields) {
    for (std::size_t i = 0; i < (info_size >= 56 ? 4 : 3); ++i) header.masks[i] = file.u32();
  }
  file.seek(std::max(file.position(), info_start + info_size));
  // Some writers forget the palette when they say where the pixels are.
  const bool pixels_follow = header.data_offset == 0 || header.data_offset == info_start + info_size;
  if (header.bits <= 8) read_palette(file, colours == 0 ? 1U << header.bits : colours, oldest ? 3 : 4, header);
  if (pixels_follow) header.data_offset = file.position();
  return header;
}

bool pillow_knows_masks(unsigned bits, Masks masks) {
  static constexpr auto known = std::to_array<std::pair<unsigned, Masks>>({
      {16, {0xF800, 0x7E0, 0x1F}},
      {16, {0x7C00, 0x3E0, 0x1F}},
      {24, {0xFF0000, 0xFF00, 0xFF}},
      {32, {}},
      {32, {0xFF0000, 0xFF00, 0xFF}},
      {32, {0xFF0000, 0xFF00, 0xFF, 0xFF000000}},
      {32, {0xFF, 0xFF00, 0xFF0000, 0xFF000000}},
      {32, {0xFF000000, 0xFF0000, 0xFF00}},
      {32, {0xFF000000, 0xFF0000, 0xFF00, 0xFF}},
      {32, {0xFF000000, 0xFF00, 0xFF}},
      {32, {0xFF000000, 0xFF00, 0xFF, 0xFF0000}},
  });
  if (bits != 32) masks[3] = 0;
  return std::ranges::count(known, std::pair{bits, masks}) > 0;
}

bool is_black_and_white(std::span<const PaletteEntry> palette) {
  return palette.size() == 2 && is_grey_ramp(palette.first(1)) &&
         (palette[1].red & palette[1].green & palette[1].blue) == 255;
}

void check_support(const BmpHeader& header) {
  if (std::ranges::count(std::array{1U, 4U, 8U, 16U, 24U, 32U}, header.bits) == 0) {
    throw Fault::unloadable("Pillow reads no BMP of this depth");
  }
  if (header.compression > Compression::bit_fields) throw Fault::unloadable("Pillow lacks this BMP's compression");
  if (header.compression == Compression::bit_fields && !pillow_knows_masks(header.bits, header.masks)) {
    throw Fault::unloadable("Pillow reads no BMP with this layout of channels");
  }
  require(!header.run_length() || header.bits <= 8, "run-length coding is used without a palette");
}

/// Follows Pillow, which cuts a run at the end of its row and wants every pixel accounted for.
std::vector<std::uint8_t> expand_runs(Cursor data, const BmpHeader& header) {
  const unsigned bits = header.compression == Compression::rle4 ? 4 : 8;
  const std::size_t width = header.width;
  const std::size_t total = width * header.height;
  std::vector<std::uint8_t> indices;
  std::size_t column = 0;
  while (indices.size() < total) {
    const std::size_t count = data.u8();
    const Bytes value = data.take(1);
    if (count > 0) {
      for (std::size_t i = 0; i < count && column < width; ++i, ++column) {
        indices.push_back(packed_sample(value, i % (8 / bits), bits));
      }
    } else if (value[0] == 0) {
      indices.resize((indices.size() + width - 1) / width * width);
      column = 0;
    } else if (value[0] == 1) {
      throw Fault::truncated("the run-length data ends before the picture does");
    } else if (value[0] == 2) {
      const Bytes move = data.take(2);
      indices.resize(std::min(total, indices.size() + move[0] + move[1] * width));
      column = indices.size() % width;
    } else {
      const std::size_t length = std::min<std::size_t>(value[0], total - indices.size());
      const Bytes literal = data.take((length * bits + 7) / 8);
      for (std::size_t i = 0; i < length; ++i) indices.push_back(packed_sample(literal, i, bits));
      column += length;
      if (indices.size() < total) data.skip(data.position() % 2);
    }
  }
  indices.resize(total);
  return indices;
}

Cursor pixel_data(Bytes file, const BmpHeader& header) {
  Cursor cursor(file);
  cursor.seek(header.data_offset);
  return cursor;
}

}  // namespace

Scan scan_bmp(Bytes file, ScanOptions options, Facts& facts) {
  const BmpHeader header = read_bmp_header(file);
  if (header.bits <= 8) {
    const bool grey = header.palette.size() == 2 ? is_black_and_white(header.palette) : is_grey_ramp(header.palette);
    facts.colour = grey ? Colour::grey : Colour::palette;
    facts.bits = header.bits;
  }
  facts.alpha = header.bits == 32 && header.masks[3] != 0;
  set_size(facts, header.width, header.height, options.max_pixels);
  check_support(header);
  if (header.run_length()) {
    expand_runs(pixel_data(file, header), header);
  } else {
    pixel_data(file, header).skip(header.stride() * (header.height - 1) + header.row_size());
  }
  return {.proved = true};
}

Raster unpack_indexed_bmp(Bytes file) {
  const BmpHeader header = read_bmp_header(file);
  const auto expanded =
      header.run_length() ? expand_runs(pixel_data(file, header), header) : std::vector<std::uint8_t>();
  const Bytes data = header.run_length() ? expanded : pixel_data(file, header).rest();
  const std::size_t stride = header.run_length() ? header.width : header.stride();
  const unsigned bits = header.run_length() ? 8 : header.bits;

  Raster raster{.width = header.width, .height = header.height, .palette = header.palette};
  auto out = raster.allocate<std::uint8_t>().begin();
  for (std::size_t y = 0; y < header.height; ++y) {
    const Bytes row = data.subspan((header.top_down ? y : header.height - 1 - y) * stride);
    for (std::size_t x = 0; x < header.width; ++x) *out++ = packed_sample(row, x, bits);
  }
  return raster;
}

}  // namespace datavet::image
