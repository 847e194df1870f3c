#include <fmt/core.h>
#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "image/scan/fault.hpp"
#include "image/scan/png_filter.hpp"
#include "image/scan/png_rows.hpp"
#include "image/scan/png_text.hpp"
#include "image/scan/scan.hpp"

namespace datavet::image {
namespace {

struct Chunk {
  std::size_t offset = 0;
  std::string_view type;
  Bytes body;
  Bytes whole;
  bool intact = false;
};

Chunk read_chunk(Cursor& file) {
  if (file.at_end()) throw Fault::truncated("the end chunk is missing");
  const Bytes rest = file.rest();
  Chunk chunk{.offset = file.position()};
  const std::size_t size = file.u32();
  chunk.type = file.text(4);
  if (!std::ranges::all_of(chunk.type, [](unsigned char letter) { return std::isalnum(letter) || letter == '_'; })) {
    throw Fault::corrupt(fmt::format("there is no chunk at byte {}, where one is due", with_commas(chunk.offset)));
  }
  chunk.body = file.take(size);
  chunk.intact = file.u32() == libdeflate_crc32(0, chunk.type.data(), 4 + size);
  chunk.whole = rest.first(size + 12);
  return chunk;
}

class PngScanner {
 public:
  PngScanner(Bytes file, ScanOptions options, Facts& facts)
      : file_(file), options_(options), facts_(facts), text_(facts) {}

  Scan scan() {
    file_.skip(8);
    for (bool ended = false; !ended;) {
      const Chunk chunk = read_chunk(file_);
      check_checksum(chunk);
      ended = chunk.type == "IEND";
      read(chunk);
    }
    text_.finish();
    require(!data_.empty(), "there is no pixel data");
    std::vector<std::uint8_t> joined;
    if (data_.size() > 1) {
      joined.reserve(file_.position());
      for (const Bytes part : data_) joined.insert(joined.end(), part.begin(), part.end());
    }
    const png::Rows rows = png::check_rows(data_.size() > 1 ? joined : data_[0], layout_, facts_);
    if (!options_.simplify || rows.bytes.empty()) return {.proved = true};
    const std::size_t pixel_size = layout_.bits_per_pixel / 8;
    if (!layout_.interlaced && facts_.bits == 8 && pixel_size >= 3) {
      png::remove_filters({rows.storage.get(), rows.bytes.size()}, 1 + layout_.width * pixel_size, pixel_size);
      // A transparent colour takes a decoder, and so does a size that a decoder may refuse.
      constexpr std::uint32_t longest_side = 16'384;
      if (options_.is_for_measures && essential_.size() == 1 && facts_.cause.empty() &&
          std::max(facts_.width, facts_.height) <= longest_side)
        return {.proved = true, .raster = png::raster_of(rows.bytes, layout_)};
    }
    return {.proved = true, .simplified = png::store_rows(essential_, rows.bytes)};
  }

 private:
  /// Pillow checks the chunks before the pixel data. A fault in the data changes the image; one after it does not.
  void check_checksum(const Chunk& chunk) {
    if (chunk.intact) return;
    const auto cause = fmt::format("the chunk at byte {} does not match its checksum", with_commas(chunk.offset));
    if (data_.empty() || chunk.type == "IDAT") throw Fault::corrupt(cause);
    suspect(facts_, cause);
  }

  void read(const Chunk& chunk) {
    Cursor body = Cursor(chunk.body).part(chunk.body.size(), "a chunk");
    if (chunk.type == "IDAT") return read_data(chunk);
    check_name(chunk.type);
    data_ended_ = !data_.empty();
    if (chunk.type == "IHDR") return read_header(chunk, body);
    if (chunk.type == "CgBI") throw Fault::unloadable("Pillow cannot read Apple's variant of PNG");
    if (chunk.type == "PLTE" && facts_.colour == Colour::palette && data_.empty()) {
      require(body.remaining() >= 3 && body.remaining() < 3 * 257, "the palette has an impossible size");
      has_palette_ = true;
      essential_.push_back(chunk.whole);
    }
    if (chunk.type == "tRNS" && layout_.width != 0) {
      if (!facts_.alpha && facts_.colour != Colour::palette) body.skip(facts_.colour == Colour::rgb ? 6 : 2);
      require(facts_.colour != Colour::palette || body.remaining() <= 256, "the palette has too many alpha values");
      if (data_.empty()) essential_.push_back(chunk.whole);
      // Neither Pillow nor OpenCV adds a channel for one transparent level of grey.
      facts_.alpha = facts_.alpha || facts_.colour != Colour::grey;
    }
    if (chunk.type == "acTL" && data_.empty()) facts_.animated = Cursor(body).u32() > 1;
    if (chunk.type == "fcTL" && data_.empty()) check_first_frame(body);
    check_length(chunk.type, body);
    if (chunk.type == "fcTL" && !is_past_first_frame_) check_frame_for_opencv(body);
    if (chunk.type == "fcTL" || chunk.type == "fdAT") check_sequence(chunk.type, body);
    text_.read(chunk.type, chunk.body);
  }

  /// Pillow skips any chunk that it does not know. libpng wants four letters, of which the third is a capital, and must
  /// know a chunk whose first is a capital too.
  void check_name(std::string_view type) {
    const auto is_capital = [](unsigned char letter) { return std::isupper(letter) != 0; };
    const bool is_known = type == "IHDR" || type == "PLTE" || type == "IEND";
    const bool has_letters = std::ranges::all_of(type, [](unsigned char letter) { return std::isalpha(letter) != 0; });
    if (!has_letters || !is_capital(type[2]) || (is_capital(type[0]) && !is_known))
      note_opencv_failure(facts_, "a chunk has a name that libpng refuses");
  }

  /// Pillow follows the numbers of an animation's chunks up to the frame after the first image.
  void check_sequence(std::string_view type, Cursor body) {
    if (type == "fcTL" && !data_.empty() && facts_.animated) is_past_first_frame_ = true;
    if (is_past_first_frame_) return;
    require(body.u32() == next_in_sequence_ && (type == "fcTL" || next_in_sequence_ > 0),
            "the chunks of the animation are out of order");
    ++next_in_sequence_;
  }

  /// Pillow raises if one of these is short.
  static void check_length(std::string_view type, Cursor body) {
    static constexpr auto lengths = std::to_array<std::pair<std::string_view, int>>(
        {{"gAMA", 4}, {"cHRM", 32}, {"sRGB", 1}, {"pHYs", 9}, {"acTL", 8}, {"fcTL", 26}, {"fdAT", 4}});
    for (const auto& [known, length] : lengths) {
      if (type == known) body.skip(length);
    }
  }

  void read_header(const Chunk& chunk, Cursor body) {
    require(layout_.width == 0, "there is a second header");
    essential_.push_back(chunk.whole);
    layout_.width = body.u32();
    layout_.height = body.u32();
    const unsigned bits = body.u8();
    const unsigned kind = body.u8();
    static constexpr std::array<unsigned, 7> channels{1, 0, 3, 1, 2, 0, 4};
    static constexpr std::array<unsigned, 7> allowed_depths{31, 0, 24, 15, 24, 0, 24};
    require(kind < channels.size() && std::has_single_bit(bits) && (allowed_depths[kind] & bits) != 0,
            "the header has an impossible colour type or depth");
    const int compression = body.u8();
    require(body.u8() == 0, "the header has an unknown filter method");
    const int interlacing = body.u8();
    layout_.interlaced = interlacing != 0;
    if (compression != 0 || interlacing > 1 || !body.at_end())
      note_opencv_failure(facts_, "the header has a value that libpng refuses");
    layout_.bits_per_pixel = static_cast<int>(bits * channels[kind]);
    facts_.bits = bits;
    facts_.alpha = (kind & 4) != 0;
    if ((kind & 2) == 0) facts_.colour = Colour::grey;
    if (kind == 3) facts_.colour = Colour::palette;
    set_size(facts_, layout_.width, layout_.height, options_.max_pixels);
  }

  void check_first_frame(Cursor body) const {
    const bool whole = body.u32() == 0 && body.u32() == layout_.width && body.u32() == layout_.height;
    require(whole && body.number(8) == 0, "the first frame of the animation is not the whole picture");
  }

  /// OpenCV reads as far as the header of the frame after the first image.
  void check_frame_for_opencv(Cursor body) {
    body.skip(4);
    const std::uint64_t width = body.u32();
    const std::uint64_t height = body.u32();
    const bool is_inside = width + body.u32() <= layout_.width && height + body.u32() <= layout_.height;
    if (!is_inside) return note_opencv_failure(facts_, "a frame lies outside the picture");
    body.skip(4);
    const int disposal = body.u8();
    if (disposal > 2 || body.u8() > 1) note_opencv_failure(facts_, "a frame has an unknown way of blending");
  }

  void read_data(const Chunk& chunk) {
    require(layout_.width != 0, "the header is missing");
    require(has_palette_ || facts_.colour != Colour::palette, "the palette is missing");
    // Decoders stop at the first chunk of another type.
    if (!data_ended_) data_.push_back(chunk.body);
  }

  Cursor file_;
  ScanOptions options_;
  Facts& facts_;
  png::TextChunks text_;
  png::Layout layout_;
  std::vector<Bytes> essential_;  ///< The chunks, besides the data, on which the pixels depend.
  std::vector<Bytes> data_;
  bool has_palette_ = false;
  bool data_ended_ = false;
  std::uint32_t next_in_sequence_ = 0;
  bool is_past_first_frame_ = false;
};

}  // namespace

Scan scan_png(Bytes file, ScanOptions options, Facts& facts) { return PngScanner(file, options, facts).scan(); }

}  // namespace datavet::image
