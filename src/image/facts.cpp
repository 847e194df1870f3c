#include "image/facts.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

namespace datavet::image {

std::string_view name(Format format) {
  switch (format) {
    case Format::jpeg: return "JPEG";
    case Format::png: return "PNG";
    case Format::webp: return "WebP";
    case Format::bmp: return "BMP";
    case Format::tiff: return "TIFF";
    case Format::gif: return "GIF";
    case Format::avif: return "AVIF";
    case Format::heic: return "HEIC";
    case Format::jpeg_xl: return "JPEG XL";
    case Format::jpeg2000: return "JPEG 2000";
    case Format::pnm: return "PNM";
    case Format::other: return "a rare format";
    case Format::none: break;
  }
  return "no image format";
}

int reduction_to(std::uint32_t side, std::uint32_t least) {
  int reduction = 8;
  while (reduction > 1 && side / reduction < least) reduction /= 2;
  return reduction;
}

int reduction_for_look(const Facts& facts) {
  return reduction_to(std::min(facts.width, facts.height), 5 * Likeness::grid_side / 4);
}

Format format_of_name(std::string_view file_name) {
  using enum Format;
  static constexpr auto extensions = std::to_array<std::pair<std::string_view, Format>>({
      {"jpg", jpeg},  {"jpeg", jpeg}, {"png", png},     {"webp", webp},    {"bmp", bmp},      {"tif", tiff},
      {"tiff", tiff}, {"gif", gif},   {"avif", avif},   {"jfif", jpeg},    {"jpe", jpeg},     {"mpo", jpeg},
      {"heic", heic}, {"heif", heic}, {"jxl", jpeg_xl}, {"jp2", jpeg2000}, {"j2k", jpeg2000}, {"ppm", pnm},
      {"pgm", pnm},   {"pbm", pnm},   {"pnm", pnm},     {"pfm", pnm},      {"apng", png},     {"ico", other},
      {"tga", other}, {"psd", other}, {"pcx", other},   {"exr", other},    {"hdr", other},    {"qoi", other},
  });
  const auto dot = file_name.rfind('.');
  if (dot == std::string_view::npos) return none;
  const auto same_letter = [](unsigned char written, char known) {
    return (written >= 'A' && written <= 'Z' ? written - 'A' + 'a' : written) == known;
  };
  for (const auto& [extension, format] : extensions) {
    if (std::ranges::equal(file_name.substr(dot + 1), extension, same_letter)) return format;
  }
  return none;
}

}  // namespace datavet::image
