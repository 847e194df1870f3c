#include <fmt/core.h>

#include <algorithm>

#include "image/scan/exif.hpp"
#include "image/scan/fault.hpp"
#include "image/scan/jpeg_data.hpp"
#include "image/scan/jpeg_flatten.hpp"
#include "image/scan/scan.hpp"
#include "image/scan/tiff_directory.hpp"

namespace datavet::image {
namespace {

using namespace jpeg;
using namespace std::string_view_literals;

/// Pillow feeds libjpeg this much at a time, and the arithmetic decoder cannot wait for more.
constexpr std::size_t pillow_read_size = 65'536;

/// What Pillow takes from the application segments before the first scan.
struct Metadata {
  std::string exif;
  std::string_view xmp;
  bool has_density = false;
  std::uint32_t images = 1;              ///< With more than one, the file is an MPO.
  std::vector<Segment> colour_segments;  ///< Those from which libjpeg learns the colour space.

  void read(int application, Cursor segment) {
    if (application == 0 || application == 14) {
      colour_segments.push_back({marker::first_application + application, segment.rest()});
    }
    if (application == 0 && segment.accept("JFIF")) {
      segment.skip(3);
      const int unit = segment.remaining() >= 5 ? segment.u8() : 0;
      has_density |= unit == 1 || unit == 2;
    } else if (application == 1 && segment.accept("Exif\0\0"sv)) {
      exif += as_text(segment.rest());
    } else if (application == 1 && segment.accept("http://ns.adobe.com/xap/1.0/\0"sv)) {
      xmp = as_text(segment.rest());
    } else if (application == 2 && segment.accept("MPF\0"sv)) {
      count_images(segment.rest());
    } else if ((application == 2 && segment.accept("ICC_PROFILE\0"sv)) ||
               (application == 14 && segment.accept("Adobe"))) {
      segment.skip(2);  // Pillow reads this far without looking at the length.
    }
  }

  void count_images(Bytes index) {
    constexpr std::uint16_t number_of_images = 0xB001;
    const auto structure = TiffStructure::open(index);
    if (!structure) return;
    const TiffDirectory directory = structure->directory(structure->first);
    const TiffField* number = directory.find(number_of_images);
    if (number != nullptr && number->kind() == TiffField::Kind::integer && number->count() > 0)
      images = static_cast<std::uint32_t>(std::clamp(number->number(), 1.0, 65535.0));
  }

  void record(Facts& facts) const {
    // Pillow takes an Ultra HDR photo, whose second image is a gain map, for a plain JPEG.
    if (xmp.find(" hdrgm:Version=\"") == std::string_view::npos) facts.pages = images;
    const Exif parsed(as_bytes(exif));
    // With no density in the JFIF segment, `open` looks for one in the EXIF data. It swallows a failure to read that,
    // and `getexif` does not try again; but it does not expect a resolution that is a single letter or byte.
    if (!has_density) {
      if (!parsed.readable()) return;
      const TiffField* resolution = parsed.root().find(282);
      if (resolution != nullptr && parsed.root().find(296) != nullptr && is_one_character(*resolution)) {
        throw Fault::unloadable("Pillow fails on the resolution in its EXIF data");
      }
    }
    record_metadata(parsed, xmp, facts);
  }

  static bool is_one_character(const TiffField& field) {
    auto text = as_text(field.data);
    if (field.kind() != TiffField::Kind::text) return field.kind() == TiffField::Kind::bytes && text.size() == 1;
    if (text.ends_with('\0')) text.remove_suffix(1);
    return text.empty() || (text.size() == 1 && text[0] >= '0' && text[0] <= '9');
  }
};

/// Follows the markers from the start of the image to its end.
class JpegScanner {
 public:
  JpegScanner(Bytes file, ScanOptions options, Facts& facts)
      : file_(file), reader_(file.size()), facts_(facts), options_(options) {}

  Scan scan() {
    file_.skip(2);
    for (int code = next_marker(); code != marker::end_of_image; code = next_marker()) read_segment(code);
    check_complete();
    if (!as_text(file_.rest()).ends_with("\xFF\xD9")) facts_.trailing_bytes = file_.remaining();
    return {.proved = walked_all_, .simplified = std::move(flattened_)};
  }

 private:
  int next_marker() {
    const Bytes skipped = reader_.read(file_);
    if (!peek_marker(file_)) {
      throw Fault::truncated(scans_ == 0 ? "the file ends before the picture begins" : "the end marker is missing");
    }
    if (!in_unwalked_scan_) check_leftover(skipped, file_, facts_);
    if (in_unwalked_scan_ && frame_.arithmetic &&
        scan_start_ / pillow_read_size != file_.position() / pillow_read_size) {
      throw Fault::unloadable("Pillow fails on arithmetic coding in a JPEG of more than 64 KiB");
    }
    int code = 0xFF;
    while (code == 0xFF) code = file_.u8();
    return code;
  }

  Cursor segment(const char* name) { return file_.part(std::max<int>(file_.u16(), 2) - 2, name); }

  void read_segment(int code) {
    if (code >= marker::first_restart && code <= marker::last_restart) return;
    in_unwalked_scan_ = false;
    switch (code) {
      case marker::start_of_scan: return read_scan();
      case marker::huffman_tables: return read_huffman_tables(segment("a Huffman table"), *tables_);
      case marker::quantisation_tables: return read_quantisation_tables(segment("a quantisation table"), *tables_);
      case marker::arithmetic_tables: return check_arithmetic_tables(segment("an arithmetic coding table"));
      case marker::restart_interval: return read_restart_interval(segment("the restart interval"));
      case marker::line_count:
      case marker::comment: segment("a comment"); return;
      default: break;
    }
    if (code >= marker::first_application && code <= marker::last_application) {
      const Cursor body = segment("an application segment");
      if (scans_ == 0) metadata_.read(code - marker::first_application, body);
    } else if (code >= marker::first_frame && code <= marker::last_frame && code != marker::reserved_frame &&
               frame_.components.empty()) {
      frame_ = read_frame(code - marker::first_frame, segment("the frame header"), options_.max_pixels, facts_);
    } else if (code != marker::temporary || scans_ == 0) {
      throw Fault::corrupt(fmt::format("a marker is out of place at byte {}", with_commas(file_.position() - 2)));
    }
  }

  void read_restart_interval(Cursor body) {
    tables_->restart_interval = body.u16();
    require(body.at_end(), "the restart interval is too long");
  }

  static void check_arithmetic_tables(Cursor body) {
    while (!body.at_end()) {
      const int index = body.u8();
      const int bounds = body.u8();
      require(index < 32 && (index >= 16 || (bounds & 15) <= bounds >> 4), "an arithmetic coding table is invalid");
    }
  }

  void read_scan() {
    require(!frame_.components.empty(), "a scan comes before the frame header");
    require(!only_scan_read_, "a second scan follows a whole picture");
    if (++scans_ > max_jpeg_scans) throw Fault::unchecked(fmt::format("it has more than {} scans", max_jpeg_scans));
    if (scans_ == 1) metadata_.record(facts_);
    const ScanHeader header = read_scan_header(segment("a scan header"), frame_, *tables_);
    only_scan_read_ = scans_ == 1 && !frame_.progressive && header.components == frame_.components.size();
    scan_start_ = file_.position();
    in_unwalked_scan_ = !header.walkable;
    walked_all_ &= header.walkable;
    if (!header.walkable) return;

    const bool is_wanted = !options_.is_for_measures || reduction_for_look(facts_) == 8;
    const bool flatten = options_.simplify && is_wanted && scans_ == 1 && header.components == frame_.components.size();
    std::vector<std::int16_t> dc(flatten ? header.mcus * header.plan.blocks.size() : 0);
    check_scan_data(file_, reader_, header, tables_->restart_interval, frame_, dc, facts_);
    if (flatten) flattened_ = write_flattened(frame_, *tables_, header, metadata_.colour_segments, dc);
  }

  void check_complete() {
    if (scans_ == 0) throw Fault::truncated("the end marker comes before any picture");
    for (const Component& component : frame_.components) {
      if (component.precision[0] < 0) throw Fault::truncated("the end marker comes before one of the channels");
    }
    if (!frame_.complete()) suspect(facts_, "the last passes of the progressive picture are missing");
  }

  Cursor file_;
  DataReader reader_;
  Facts& facts_;
  ScanOptions options_;
  std::vector<std::uint8_t> flattened_;
  Metadata metadata_;
  Frame frame_;
  std::unique_ptr<Tables> tables_ = std::make_unique_for_overwrite<Tables>();
  int scans_ = 0;
  std::size_t scan_start_ = 0;
  bool only_scan_read_ = false;
  bool in_unwalked_scan_ = false;
  bool walked_all_ = true;
};

}  // namespace

Scan scan_jpeg(Bytes file, ScanOptions options, Facts& facts) { return JpegScanner(file, options, facts).scan(); }

}  // namespace datavet::image
