#include <tiffio.h>

#include <algorithm>
#include <cstring>

#include "image/decode/codecs.hpp"
#include "image/scan/fault.hpp"

namespace datavet::image {
namespace {

/// The file as libtiff's callbacks see it.
struct Source {
  Bytes bytes;
  std::uint64_t position = 0;

  static Source& of(thandle_t handle) { return *static_cast<Source*>(handle); }

  static tmsize_t read(thandle_t handle, void* out, tmsize_t wanted) {
    Source& source = of(handle);
    const Bytes rest = source.bytes.subspan(std::min<std::uint64_t>(source.position, source.bytes.size()));
    const std::size_t size = std::min<std::size_t>(wanted, rest.size());
    std::copy_n(rest.begin(), size, static_cast<std::uint8_t*>(out));
    source.position += size;
    return static_cast<tmsize_t>(size);
  }

  static toff_t seek(thandle_t handle, toff_t offset, int whence) {
    Source& source = of(handle);
    if (whence == SEEK_CUR) offset += source.position;
    if (whence == SEEK_END) offset += source.bytes.size();
    return source.position = offset;
  }

  TIFF* open() {
    // The handlers would only print. They are shared with OpenCV, which needs none.
    TIFFSetErrorHandler(nullptr);
    TIFFSetWarningHandler(nullptr);
    return TIFFClientOpen(
        "image", "rm", this, read, [](thandle_t, void*, tmsize_t) -> tmsize_t { return -1; }, seek,
        [](thandle_t) { return 0; }, [](thandle_t handle) -> toff_t { return of(handle).bytes.size(); }, nullptr,
        nullptr);
  }
};

template <class Value>
Value field(TIFF* tiff, ttag_t tag) {
  Value value{};
  TIFFGetFieldDefaulted(tiff, tag, &value);
  return value;
}

/// A strip or a tile, decompressed, with its samples in the machine's byte order.
struct Piece {
  std::size_t left = 0;
  std::size_t top = 0;
  std::size_t width = 0;  ///< Within the image.
  std::size_t height = 0;
  std::size_t row_size = 0;
  Bytes bytes;
};

template <class Visit>
void for_each_piece(TIFF* tiff, const Facts& facts, Visit visit) {
  const bool tiled = TIFFIsTiled(tiff) != 0;
  const std::size_t width = tiled ? field<std::uint32_t>(tiff, TIFFTAG_TILEWIDTH) : facts.width;
  const std::size_t height = field<std::uint32_t>(tiff, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
  const tmsize_t size = tiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
  // A tile may be the whole image, with its sides rounded up to multiples of 16.
  const std::uint64_t whole = (facts.width + std::uint64_t{15}) * (facts.height + std::uint64_t{15});
  require(width > 0 && height > 0 && size > 0 && (!tiled || width * height <= std::max(whole, 2 * pillow_pixel_limit)),
          "the strips or tiles have an impossible size");
  const auto row_size = static_cast<std::size_t>(tiled ? TIFFTileRowSize(tiff) : TIFFScanlineSize(tiff));
  const std::size_t across = (facts.width + width - 1) / width;
  const std::size_t down = (facts.height + height - 1) / height;

  std::vector<std::uint8_t> buffer(size);
  const std::uint32_t count = tiled ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
  for (std::uint32_t index = 0; index < count; ++index) {
    const tmsize_t read = (tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, index, buffer.data(), size);
    require(read >= 0, "the compressed pixel data is invalid or incomplete");
    const std::size_t left = index % across * width;
    const std::size_t top = index / across % down * height;
    visit(
        Piece{left, top, std::min(width, facts.width - left), std::min(height, facts.height - top), row_size, buffer});
  }
}

/// `sample(row, x, channel)` picks a sample from a row of a piece.
template <class Sample, class Pick>
Raster read_samples(TIFF* tiff, const Facts& facts, int channels, Pick sample) {
  Raster raster{facts.width, facts.height, channels};
  auto& samples = raster.allocate<Sample>();
  for_each_piece(tiff, facts, [&](const Piece& piece) {
    Cursor rows(piece.bytes);
    for (std::size_t y = piece.top; y < piece.top + piece.height; ++y) {
      const Bytes row = rows.take(piece.row_size);
      Sample* out = &samples[(y * facts.width + piece.left) * channels];
      for (std::size_t x = 0; x < piece.width; ++x) {
        for (int channel = 0; channel < channels; ++channel) *out++ = sample(row, x, channel);
      }
    }
  });
  return raster;
}

template <class Stored, class Sample = Stored>
Raster read_wide_channel(TIFF* tiff, const Facts& facts) {
  return read_samples<Sample>(tiff, facts, 1, [](Bytes row, std::size_t x, int) {
    Stored value{};
    std::memcpy(&value, &row[x * sizeof value], sizeof value);
    return value;
  });
}

std::vector<PaletteEntry> read_tiff_palette(TIFF* tiff, int bits) {
  std::uint16_t* red = nullptr;
  std::uint16_t* green = nullptr;
  std::uint16_t* blue = nullptr;
  if (TIFFGetField(tiff, TIFFTAG_COLORMAP, &red, &green, &blue) == 0) return {};
  const auto top_byte = [](std::uint16_t value) { return static_cast<std::uint8_t>(value >> 8); };
  std::vector<PaletteEntry> palette(1 << bits);
  for (std::size_t i = 0; i < palette.size(); ++i)
    palette[i] = {top_byte(red[i]), top_byte(green[i]), top_byte(blue[i])};
  return palette;
}

/// As in Pillow, indices stay as they are, and levels of grey are stretched to 0 for black and 255 for white.
Raster read_narrow_channel(TIFF* tiff, const Facts& facts) {
  const bool indexed = facts.colour == Colour::palette;
  const int scale = indexed ? 1 : 255 / ((1 << facts.bits) - 1);
  const int flip = field<std::uint16_t>(tiff, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_MINISWHITE ? 255 : 0;
  Raster raster = read_samples<std::uint8_t>(tiff, facts, 1, [&](Bytes row, std::size_t x, int) {
    return (packed_sample(row, x, facts.bits) * scale) ^ flip;
  });
  if (indexed) raster.palette = read_tiff_palette(tiff, facts.bits);
  return raster;
}

/// For interleaved 8-bit samples. OpenCV would decompress them again, and multiply the colours by their alpha.
Raster read_interleaved(TIFF* tiff, const Facts& facts, int colours, std::size_t stored) {
  return read_samples<std::uint8_t>(tiff, facts, colours + (facts.alpha ? 1 : 0),
                                    [&](Bytes row, std::size_t x, int channel) {
                                      return row[x * stored + (channel < colours ? colours - 1 - channel : colours)];
                                    });
}

}  // namespace

std::optional<Raster> decode_with_libtiff(Bytes file, const Facts& facts) {
  Source source{file};
  TIFF* tiff = source.open();
  require(tiff != nullptr, "libtiff finds the directory invalid");
  const auto owner = own(tiff, TIFFClose);
  const auto samples = field<std::uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL);
  require(field<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH) == facts.width &&
              field<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH) == facts.height &&
              field<std::uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE) == facts.bits,
          "the directory disagrees with itself about the size of the picture");
  const auto compression = field<std::uint16_t>(tiff, TIFFTAG_COMPRESSION);
  if (TIFFIsCODECConfigured(compression) == 0) throw Fault::unchecked("this libtiff lacks the file's compression");
  if (compression == COMPRESSION_JPEG) TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);

  const int colours = facts.colour == Colour::rgb ? 3 : 1;
  const bool interleaved = field<std::uint16_t>(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG;
  const bool plain = facts.alpha ? samples > colours
                                 : samples >= 3 && field<std::uint16_t>(tiff, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_RGB;
  if (plain && interleaved && facts.bits == 8) return read_interleaved(tiff, facts, colours, samples);
  if (samples > 1 || facts.bits == 12) {
    for_each_piece(tiff, facts, [](const Piece&) {});
    return std::nullopt;
  }
  if (facts.bits <= 8) return read_narrow_channel(tiff, facts);
  if (facts.floating) return read_wide_channel<float>(tiff, facts);
  if (facts.bits == 32) return read_wide_channel<std::int32_t>(tiff, facts);
  if (field<std::uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_INT) {
    return read_wide_channel<std::int16_t, std::int32_t>(tiff, facts);
  }
  return read_wide_channel<std::uint16_t>(tiff, facts);
}

}  // namespace datavet::image
