#include "image/scan/fault.hpp"
#include "image/scan/scan.hpp"

namespace datavet::image {
namespace {

constexpr std::string_view codestream_start = "\xFF\x4F\xFF\x51";

/// The rest of the file is the codestream of a bare one; a JP2 file has it in a box.
Bytes find_codestream(Cursor file, bool& has_palette) {
  if (as_text(file.rest()).starts_with(codestream_start)) return file.rest();
  for (;;) {
    const std::size_t start = file.position();
    std::uint64_t size = file.u32();
    const auto type = file.text(4);
    if (size == 1) size = file.number(8);
    const std::size_t head_size = file.position() - start;
    require(size == 0 || size >= head_size, "a box has an impossible size");
    const Bytes body = file.take(size == 0 ? file.remaining() : size - head_size);
    if (type == "jp2c") return body;
    has_palette |= type == "jp2h" && as_text(body).find("pclr") != std::string_view::npos;
  }
}

}  // namespace

Scan scan_jpeg2000(Bytes file, Facts& facts) {
  bool has_palette = false;
  const Bytes codestream = find_codestream(Cursor(file), has_palette);
  Cursor header(codestream);
  require(header.accept(codestream_start), "the codestream has no header");
  header.skip(4);
  const std::uint32_t right = header.u32();
  const std::uint32_t bottom = header.u32();
  const std::uint32_t left = header.u32();
  const std::uint32_t top = header.u32();
  require(left < right && top < bottom, "the header gives an empty picture");
  header.skip(16);
  const int channels = header.u16();
  require(channels > 0, "the header gives no channels");
  bool plain = !has_palette && left == 0 && top == 0;
  for (int i = 0; i < channels; ++i) {
    const int depth = header.u8();
    const bool full_size = header.u16() == 0x0101;
    facts.bits = (depth & 0x7F) + 1;
    plain &= full_size && (depth == 7 || depth == 15);
  }
  if (channels < 3) facts.colour = has_palette ? Colour::palette : Colour::grey;
  facts.alpha = channels % 2 == 0;
  set_size(facts, right - left, bottom - top);
  if (channels > 4) throw Fault::unloadable("Pillow reads no JPEG 2000 of more than 4 channels");

  const auto text = as_text(codestream);
  if (text.rfind("\xFF\xD9") == std::string_view::npos) throw Fault::truncated("the end marker is missing");
  // The coding style segment names the wavelet in its last fixed byte, and 0 is the irreversible one.
  const auto style = text.find("\xFF\x52", header.position());
  facts.lossy = style != std::string_view::npos && style + 13 < text.size() && text[style + 13] == 0;
  if (!plain || channels == 2) throw Fault::unchecked("datavet has no decoder for this kind of JPEG 2000");
  return {};
}

}  // namespace datavet::image
