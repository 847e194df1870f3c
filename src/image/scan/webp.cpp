#include "image/scan/exif.hpp"
#include "image/scan/fault.hpp"
#include "image/scan/scan.hpp"

namespace datavet::image {
namespace {

constexpr int animation_flag = 0x02;
constexpr int xmp_flag = 0x04;
constexpr int exif_flag = 0x08;
constexpr int alpha_flag = 0x10;

/// Returns the flags of an extended file, and 0 for a simple one.
int read_first_chunk(std::string_view type, Cursor body, std::uint64_t max_pixels, Facts& facts) {
  int flags = 0;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  if (type == "VP8X") {
    flags = body.take(4)[0];
    width = body.number(3) + 1;
    height = body.number(3) + 1;
    facts.alpha = (flags & alpha_flag) != 0;
    facts.animated = (flags & animation_flag) != 0;
  } else if (type == "VP8L") {
    body.skip(1);
    const std::uint32_t packed = body.u32();
    width = (packed & 0x3FFF) + 1;
    height = (packed >> 14 & 0x3FFF) + 1;
    facts.alpha = (packed >> 28 & 1) != 0;
  } else {
    require(type == "VP8 ", "the first chunk is not a picture");
    body.skip(6);
    width = body.u16() & 0x3FFF;
    height = body.u16() & 0x3FFF;
  }
  set_size(facts, width, height, max_pixels);
  return flags;
}

}  // namespace

Scan scan_webp(Bytes bytes, ScanOptions options, Facts& facts) {
  Cursor file(bytes, std::endian::little);
  file.skip(4);
  const std::uint32_t size = file.u32();
  Cursor first = file;
  first.skip(4);
  const auto first_type = first.text(4);
  first.skip(4);
  const int flags = read_first_chunk(first_type, first, options.max_pixels, facts);
  facts.lossy = first_type == "VP8 ";

  Cursor chunks = file.part(size, "the RIFF container");
  chunks.skip(4);
  Bytes exif;
  Bytes xmp;
  while (first_type == "VP8X" && chunks.remaining() >= 8) {
    const auto type = chunks.text(4);
    const Bytes body = chunks.take(chunks.u32());
    if (!chunks.at_end()) chunks.skip(body.size() % 2);
    if (type == "EXIF" && (flags & exif_flag) != 0 && exif.empty()) exif = body;
    if (type == "XMP " && (flags & xmp_flag) != 0 && xmp.empty()) xmp = body;
    // Only a lossy frame has its alpha in a chunk of its own.
    const auto coding = type == "ANMF" && body.size() >= 20 ? as_text(body.subspan(16, 4)) : type;
    facts.lossy |= coding == "VP8 " || coding == "ALPH";
  }
  record_metadata(Exif(exif), as_text(xmp), facts);
  return {};
}

}  // namespace datavet::image
