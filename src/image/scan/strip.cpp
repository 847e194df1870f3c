#include "image/scan/strip.hpp"

#include <libdeflate.h>

#include <string>
#include <utility>

#include "image/scan/fault.hpp"

namespace datavet::image {
namespace {

using namespace std::string_literals;

std::string bytes_of_number(std::uint32_t value, int size, bool big_endian) {
  std::string bytes;
  for (int i = 0; i < size; ++i) bytes += static_cast<char>(value >> 8 * (big_endian ? size - 1 - i : i));
  return bytes;
}

std::uint32_t number_at(std::string_view file, std::size_t at, int size, bool big_endian) {
  require(at + size <= file.size(), "the file ends early");
  std::uint32_t value = 0;
  for (int i = 0; i < size; ++i)
    value |= std::uint32_t{static_cast<std::uint8_t>(file[at + i])} << 8 * (big_endian ? size - 1 - i : i);
  return value;
}

/// A TIFF directory with the one field 274.
std::string exif_of(std::uint8_t orientation) {
  return "MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s + static_cast<char>(orientation) + std::string(6, '\0');
}

std::string strip_jpeg(std::string_view file, const Facts& facts) {
  constexpr std::uint32_t exif_or_xmp = 0xffe1;
  constexpr std::uint32_t start_of_scan = 0xffda;
  std::string kept(file.substr(0, 2));
  bool turned = facts.orientation == 1;
  std::size_t at = 2;
  for (std::uint32_t marker = 0; (marker = number_at(file, at, 2, true)) != start_of_scan;) {
    if (marker == 0xffff || marker >> 8 != 0xff) {
      ++at;  // Padding between segments.
      continue;
    }
    const std::size_t size = 2 + number_at(file, at + 2, 2, true);
    if (marker != exif_or_xmp) kept += file.substr(at, size);
    if (marker == exif_or_xmp && !std::exchange(turned, true)) {
      const std::string body = "Exif\0\0"s + exif_of(facts.orientation);
      kept += bytes_of_number(exif_or_xmp, 2, true) + bytes_of_number(body.size() + 2, 2, true) + body;
    }
    at += size;
  }
  return kept += file.substr(at);
}

std::string strip_png(std::string_view file, const Facts& facts) {
  std::string kept(file.substr(0, 8));
  std::string_view type;
  for (std::size_t at = 8, size = 0; type != "IEND"; at += size) {
    size = 12 + std::size_t{number_at(file, at, 4, true)};
    type = file.substr(at + 4, 4);
    const bool large_profile = type == "iCCP" && facts.oversized_chunk.find(type) != std::string::npos;
    if (type != "eXIf" && !type.ends_with("Xt") && !large_profile) kept += file.substr(at, size);
    if (type != "IHDR" || facts.orientation == 1) continue;
    const std::string chunk = "eXIf" + exif_of(facts.orientation);
    kept += bytes_of_number(chunk.size() - 4, 4, true) + chunk +
            bytes_of_number(libdeflate_crc32(0, chunk.data(), chunk.size()), 4, true);
  }
  return kept;
}

std::string strip_webp(std::string_view file, const Facts& facts) {
  constexpr char has_exif = 0x08;
  constexpr char has_xmp = 0x04;
  const std::size_t end = std::min<std::size_t>(8 + std::size_t{number_at(file, 4, 4, false)}, file.size());
  std::string chunks;
  for (std::size_t at = 12, size = 0; at + 8 <= end; at += size) {
    size = 8 + (std::size_t{number_at(file, at + 4, 4, false)} + 1) / 2 * 2;
    if (file.substr(at, 4) != "EXIF" && file.substr(at, 4) != "XMP ") chunks += file.substr(at, size);
  }
  require(chunks.starts_with("VP8X") && chunks.size() > 8, "only the extended format has metadata");
  chunks[8] = static_cast<char>((chunks[8] & ~(has_exif | has_xmp)) | (facts.orientation == 1 ? 0 : has_exif));
  if (facts.orientation != 1)
    chunks += "EXIF" + bytes_of_number(exif_of(1).size(), 4, false) + exif_of(facts.orientation);
  return "RIFF" + bytes_of_number(chunks.size() + 4, 4, false) + "WEBP" + chunks;
}

}  // namespace

std::vector<std::uint8_t> strip_metadata(Bytes file, const Facts& facts) {
  const auto strip = facts.format == Format::jpeg   ? strip_jpeg
                     : facts.format == Format::png  ? strip_png
                     : facts.format == Format::webp ? strip_webp
                                                    : nullptr;
  const std::string stripped = strip == nullptr ? "" : strip(as_text(file), facts);
  return {stripped.begin(), stripped.end()};
}

}  // namespace datavet::image
