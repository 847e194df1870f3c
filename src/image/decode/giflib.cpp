#include <gif_lib.h>

#include <algorithm>

#include "image/decode/codecs.hpp"
#include "image/scan/fault.hpp"

namespace datavet::image {
namespace {

int read_gif_bytes(GifFileType* decoder, GifByteType* out, int wanted) {
  auto& file = *static_cast<Cursor*>(decoder->UserData);
  const Bytes bytes = file.take(std::min<std::size_t>(wanted, file.remaining()));
  std::ranges::copy(bytes, out);
  return static_cast<int>(bytes.size());
}

[[noreturn]] void fail(int error) {
  if (error == D_GIF_ERR_NOT_ENOUGH_MEM) throw std::bad_alloc();
  throw Fault::corrupt("giflib fails on it");
}

void check_gif(const GifFileType* decoder, int status) {
  if (status != GIF_OK) fail(decoder->Error);
}

/// Reads up to the frame's pixels, and returns the transparent index.
std::optional<std::uint8_t> read_to_frame(GifFileType* decoder) {
  std::optional<std::uint8_t> transparent;
  GifRecordType record{};
  check_gif(decoder, DGifGetRecordType(decoder, &record));
  if (record == EXTENSION_RECORD_TYPE) {
    int label = 0;
    GifByteType* block = nullptr;
    check_gif(decoder, DGifGetExtension(decoder, &label, &block));
    transparent = block[4];
    check_gif(decoder, DGifGetExtensionNext(decoder, &block));
    check_gif(decoder, DGifGetRecordType(decoder, &record));
  }
  check_gif(decoder, DGifGetImageDesc(decoder));
  return transparent;
}

std::vector<PaletteEntry> read_gif_palette(const ColorMapObject* colours) {
  std::vector<PaletteEntry> palette(256);
  for (int i = 0; i < 256; ++i) {
    const auto grey = static_cast<std::uint8_t>(i);
    if (colours == nullptr) {
      palette[i] = {grey, grey, grey};
    } else if (i < colours->ColorCount) {
      palette[i] = {colours->Colors[i].Red, colours->Colors[i].Green, colours->Colors[i].Blue};
    }
  }
  return palette;
}

}  // namespace

/// `file` is what `scan_gif` has simplified.
Raster decode_gif(Bytes file, const Facts& facts) {
  Cursor source(file);
  int error = 0;
  GifFileType* decoder = DGifOpen(&source, read_gif_bytes, &error);
  if (decoder == nullptr) fail(error);
  const auto owner = own(decoder, [](GifFileType* open) { DGifCloseFile(open, nullptr); });

  const auto transparent = read_to_frame(decoder);
  const GifImageDesc& frame = decoder->Image;
  Raster raster{.width = facts.width,
                .height = facts.height,
                .palette = read_gif_palette(frame.ColorMap != nullptr ? frame.ColorMap : decoder->SColorMap)};
  auto& indices = raster.allocate<std::uint8_t>();
  if (transparent) {
    raster.palette[*transparent].alpha = 0;
    std::ranges::fill(indices, *transparent);
  }
  const auto read_rows = [&](int first, int step) {
    for (int y = first; y < frame.Height; y += step) {
      check_gif(decoder,
                DGifGetLine(decoder, &indices[std::size_t{facts.width} * (frame.Top + y) + frame.Left], frame.Width));
    }
  };
  if (frame.Interlace) {
    for (const auto& [first, step] : {std::pair{0, 8}, {4, 8}, {2, 4}, {1, 2}}) read_rows(first, step);
  } else {
    read_rows(0, 1);
  }
  return raster;
}

}  // namespace datavet::image
