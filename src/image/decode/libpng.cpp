#include <png.h>

#include <algorithm>
#include <csetjmp>

#include "image/decode/codecs.hpp"
#include "image/scan/fault.hpp"

namespace datavet::image {
namespace {

struct Decoder {
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);

  Decoder() = default;
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder() { png_destroy_read_struct(&png, &info, nullptr); }
};

void read_png_bytes(png_structp png, png_bytep into, std::size_t size) {
  Bytes& rest = *static_cast<Bytes*>(png_get_io_ptr(png));
  if (size > rest.size()) png_error(png, "cut off");
  std::copy_n(rest.begin(), size, into);
  rest = rest.subspan(size);
}

/// libpng leaves by a long jump when it fails, so nothing here may need a destructor.
bool read_indices(const Decoder& decoder, Bytes& rest, const Facts& facts, std::uint8_t* indices) {
  if (setjmp(png_jmpbuf(decoder.png)) != 0) return false;
  png_set_read_fn(decoder.png, &rest, read_png_bytes);
  // The scan has verified the checksums, and the size.
  png_set_crc_action(decoder.png, PNG_CRC_QUIET_USE, PNG_CRC_QUIET_USE);
  png_set_user_limits(decoder.png, facts.width, facts.height);
  png_read_info(decoder.png, decoder.info);
  png_set_packing(decoder.png);
  const int passes = png_set_interlace_handling(decoder.png);
  png_read_update_info(decoder.png, decoder.info);
  if (png_get_rowbytes(decoder.png, decoder.info) != facts.width) return false;
  for (std::size_t row = 0; row < std::size_t{facts.height} * passes; ++row)
    png_read_row(decoder.png, indices + row % facts.height * facts.width, nullptr);
  return true;
}

std::vector<PaletteEntry> read_png_palette(const Decoder& decoder) {
  png_colorp colours = nullptr;
  png_bytep alphas = nullptr;
  int colour_count = 0;
  int alpha_count = 0;
  png_get_PLTE(decoder.png, decoder.info, &colours, &colour_count);
  png_get_tRNS(decoder.png, decoder.info, &alphas, &alpha_count, nullptr);
  std::vector<PaletteEntry> palette(colour_count);
  for (int i = 0; i < colour_count; ++i) {
    palette[i] = {colours[i].red, colours[i].green, colours[i].blue};
    if (i < alpha_count) palette[i].alpha = alphas[i];
  }
  return palette;
}

}  // namespace

Raster decode_indexed_png(Bytes file, const Facts& facts) {
  const Decoder decoder;
  if (decoder.info == nullptr) throw std::bad_alloc();
  Raster raster{.width = facts.width, .height = facts.height};
  require(read_indices(decoder, file, facts, raster.allocate<std::uint8_t>().data()), "the PNG decoder fails on it");
  raster.palette = read_png_palette(decoder);
  return raster;
}

}  // namespace datavet::image
