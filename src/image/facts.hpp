#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

// What can be measured about an image file. Facts carry no judgement: they depend only on the bytes and the request,
// so they can be cached, and a new class count or profile never decodes again.
//
// Each struct lists its members in `members()`, which is how base/wire.hpp stores it.
namespace datavet::image {

/// What the bytes are, whatever the file is called.
enum class Content : std::uint8_t {
  unknown,
  image,
  empty,
  zeros,
  html,
  xml,
  svg,
  json,
  text,
  lfs_pointer,
  apple_double,
  pdf,
  archive,
  video,
};

enum class Format : std::uint8_t { none, jpeg, png, webp, bmp, tiff, gif, avif, heic, jpeg_xl, jpeg2000, pnm, other };

enum class Damage : std::uint8_t {
  none,
  suspected,  ///< It looks corrupt, but a careless encoder can give the same signs.
  truncated,  ///< Proved: the data ends before the image does.
  corrupt,    ///< Proved: the data breaks the format's rules.
};

/// Whether an undamaged file can be read.
enum class Support : std::uint8_t {
  checked,      ///< datavet read all of the image.
  unchecked,    ///< datavet cannot, and Pillow probably can.
  unloadable,   ///< Pillow, as installed by pip, is known to fail on it.
  pillow_only,  ///< datavet read all of the image and Pillow can too, but OpenCV fails on it.
};

enum class Colour : std::uint8_t { rgb, grey, palette, cmyk };

/// Pillow warns above this many pixels, and raises above twice as many.
inline constexpr std::uint64_t pillow_pixel_limit = 89'478'485;

/// What to measure. The format, the header and the stream's integrity are always measured.
struct Request {
  /// Decode every image. If false, an image is decoded only if the scan cannot verify it, or its samples are floating
  /// point.
  bool pixels = true;
  /// Count the stored values of a segmentation mask.
  bool histogram = false;
  /// An image with more pixels is neither scanned nor decoded.
  std::uint64_t max_pixels = 2 * pillow_pixel_limit;

  bool operator==(const Request&) const = default;
  auto members() { return std::tie(pixels, histogram, max_pixels); }
};

struct Pixels {
  bool measured = false;
  bool constant = false;        ///< Every pixel has the same colour, alpha aside.
  bool drawn_in_alpha = false;  ///< The colour is constant and the alpha channel is not.
  std::uint64_t nan_count = 0;
  std::uint64_t inf_count = 0;
  double lowest = 0;   ///< Of the finite colour samples. Set only for more than 8 bits a sample.
  double highest = 0;  ///< Likewise.

  bool operator==(const Pixels&) const = default;
  auto members() { return std::tie(measured, constant, drawn_in_alpha, nan_count, inf_count, lowest, highest); }
};

/// One colour channel, on a scale of 0 to 255.
struct Channel {
  float mean = 0;
  float deviation = 0;

  bool operator==(const Channel&) const = default;
  auto members() { return std::tie(mean, deviation); }
};

/// A perceptual signature of a few hundred bytes, for finding duplicates. It is measured on the upright image,
/// stretched to a square.
struct Likeness {
  static constexpr int grid_side = 16;
  static constexpr int tint_side = 4;

  /// Grey levels row by row, stretched to fill a byte. Empty if the image is too small or too flat to be compared.
  std::string grid;
  /// For each cell of a coarser grid, how far its blue and its red are from its grey, as signed bytes.
  std::string tint;

  bool operator==(const Likeness&) const = default;
  auto members() { return std::tie(grid, tint); }
};

/// What the image looks like, measured at down to an eighth of its size.
struct Look {
  bool measured = false;
  Channel red;
  Channel green;
  Channel blue;
  std::uint8_t shadows = 0;     ///< A hundredth of the pixels are at most this bright.
  std::uint8_t highlights = 0;  ///< A hundredth are at least this bright.
  float entropy = 0;            ///< Of the grey levels, in bits.
  float sharpness = 0;          ///< The deviation of the Laplacian, divided by that of the grey levels.
  Likeness likeness;

  bool operator==(const Look&) const = default;
  auto members() { return std::tie(measured, red, green, blue, shadows, highlights, entropy, sharpness, likeness); }
};

struct ValueCount {
  std::int64_t value = 0;
  std::uint64_t count = 0;

  bool operator==(const ValueCount&) const = default;
  auto members() { return std::tie(value, count); }
};

/// The values of a mask as `numpy.array(PIL.Image.open(file))` shows them: palette indices, not their colours.
struct Histogram {
  static constexpr std::size_t max_values = 4096;

  bool measured = false;
  bool coloured = false;           ///< The channels differ somewhere, so the values are packed as 0xRRGGBB.
  bool fractional = false;         ///< Some floating-point value is not a whole number; those are not counted.
  std::vector<ValueCount> values;  ///< Ascending. Past `max_values`, the lowest ones and the highest one.
  /// For a mask with a palette, the colour of each of `values`, as 0xRRGGBB.
  std::vector<std::uint32_t> colours;

  bool operator==(const Histogram&) const = default;
  auto members() { return std::tie(measured, coloured, fractional, values, colours); }
};

struct Facts {
  Content content = Content::unknown;
  Format format = Format::none;

  std::uint32_t width = 0;  ///< As stored, before any rotation; 0 if the header could not be read.
  std::uint32_t height = 0;
  Colour colour = Colour::rgb;
  std::uint8_t bits = 8;  ///< For each sample, or for each index of a palette.
  bool floating = false;
  bool alpha = false;
  bool lossy = false;
  bool animated = false;             ///< Only the first frame is checked, since loaders read no other.
  std::uint32_t pages = 1;           ///< Of a TIFF, or the images in an MPO file.
  std::uint8_t orientation = 1;      ///< EXIF or XMP orientation, 1 to 8.
  std::uint64_t trailing_bytes = 0;  ///< After the end marker of a JPEG that does not also end in one.

  Damage damage = Damage::none;
  Support support = Support::checked;
  /// Why `damage` or `support` is as it is, as a clause for a message: "the scan data ends at byte 81,920, 64% of
  /// the way down the image". Never holds bytes of the file.
  std::string cause;
  /// Which of Pillow's limits on text and profile chunks the file exceeds, as a clause; empty if none.
  std::string oversized_chunk;
  /// What in the EXIF or XMP data makes `getexif` or `ImageOps.exif_transpose` raise, as a clause; empty if nothing.
  std::string metadata_fault;

  Pixels pixels;
  Histogram histogram;
  Look look;

  [[nodiscard]] bool was_scanned() const { return support == Support::checked || support == Support::pillow_only; }

  bool operator==(const Facts&) const = default;
  auto members() {
    return std::tie(content, format, width, height, colour, bits, floating, alpha, lossy, animated, orientation,
                    trailing_bytes, damage, support, cause, oversized_chunk, metadata_fault, pixels, histogram, look,
                    pages);
  }
};

/// Whether the file is a damaged image, or is known to be something else. A format that is not known may be sound.
inline bool is_certainly_damaged(const Facts& facts) {
  return facts.content == Content::image ? facts.damage >= Damage::truncated : facts.content != Content::unknown;
}

/// The largest of 8, 4, 2 and 1 by which a side can be divided and still have `least` pixels.
int reduction_to(std::uint32_t side, std::uint32_t least);

/// How much smaller an image is made before its look is measured. JPEG's decoder does that almost for free, and the
/// other formats follow it, so that an image measures the same in each.
int reduction_for_look(const Facts& facts);

/// "JPEG", "PNG", ...
std::string_view name(Format format);

/// The format that a file name's extension promises, in any letter case; `none` for a name that is not an image's.
Format format_of_name(std::string_view file_name);

}  // namespace datavet::image
