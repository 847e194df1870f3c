#include <spng.h>

#include "image/decode/codecs.hpp"
#include "image/scan/fault.hpp"

namespace datavet::image {
namespace {

void check(int error) {
  if (error == SPNG_EMEM) throw std::bad_alloc();
  require(error == 0, "the PNG decoder fails on it");
}

std::vector<PaletteEntry> read_palette(spng_ctx* decoder) {
  spng_plte colours{};
  spng_trns alphas{};
  check(spng_get_plte(decoder, &colours));
  if (spng_get_trns(decoder, &alphas) != 0) alphas.n_type3_entries = 0;
  std::vector<PaletteEntry> palette(colours.n_entries);
  for (std::size_t i = 0; i < palette.size(); ++i) {
    palette[i] = {colours.entries[i].red, colours.entries[i].green, colours.entries[i].blue};
    if (i < alphas.n_type3_entries) palette[i].alpha = alphas.type3_alpha[i];
  }
  return palette;
}

}  // namespace

Raster decode_indexed_png(Bytes file, const Facts& facts) {
  // The scan has verified the checksums.
  const auto decoder = own(spng_ctx_new(SPNG_CTX_IGNORE_ADLER32), spng_ctx_free);
  check(spng_set_crc_action(decoder.get(), SPNG_CRC_USE, SPNG_CRC_USE));
  check(spng_set_png_buffer(decoder.get(), file.data(), file.size()));
  std::size_t size = 0;
  check(spng_decoded_image_size(decoder.get(), SPNG_FMT_PNG, &size));
  std::vector<std::uint8_t> packed(size);
  check(spng_decode_image(decoder.get(), packed.data(), size, SPNG_FMT_PNG, 0));

  Raster raster{.width = facts.width, .height = facts.height, .palette = read_palette(decoder.get())};
  if (facts.bits == 8) {
    raster.samples = std::move(packed);
    return raster;
  }
  auto out = raster.allocate<std::uint8_t>().begin();
  for (Cursor rows(packed); !rows.at_end();) {
    const Bytes row = rows.take(size / facts.height);
    for (std::size_t x = 0; x < facts.width; ++x) *out++ = packed_sample(row, x, facts.bits);
  }
  return raster;
}

}  // namespace datavet::image
