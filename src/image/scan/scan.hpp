#pragma once

#include <optional>
#include <vector>

#include "image/facts.hpp"
#include "image/scan/cursor.hpp"
#include "image/scan/raster.hpp"

// Everything that can be learnt without a codec. Each scanner fills in the facts as it reads, and throws a Fault when
// it cannot go on.
namespace datavet::image {

/// Each costs a pass over the whole image, however few bytes it has. Encoders write about ten.
inline constexpr int max_jpeg_scans = 100;

struct ScanOptions {
  /// Asks for `Scan::simplified`, which is worth making only if a decoder will run.
  bool simplify = false;
  std::uint64_t max_pixels = Request{}.max_pixels;
  /// The image is only to be measured. A plain PNG then gives `Scan::raster`, and a small JPEG is not simplified.
  bool is_for_measures = false;
};

/// What a scan leaves to the decoder.
struct Scan {
  /// The scan read all of the image's data, so Pillow reads the file, whatever another decoder makes of it.
  bool proved = false;
  /// If not empty, the same image in a form that is quicker or safer to decode than the file itself. For a
  /// JPEG, it is the same only at an eighth of the size.
  std::vector<std::uint8_t> simplified;
  /// In place of that, the pixels themselves, if the scan has had to restore them anyway.
  std::optional<Raster> raster;
};

/// Sets `content` and `format`. Throws for an image format that has no scanner.
void sniff(Bytes file, Facts& facts);

/// Runs the scanner for `facts.format`.
Scan scan_format(Bytes file, ScanOptions options, Facts& facts);

Scan scan_jpeg(Bytes file, ScanOptions options, Facts& facts);
Scan scan_png(Bytes file, ScanOptions options, Facts& facts);
Scan scan_webp(Bytes bytes, ScanOptions options, Facts& facts);
Scan scan_bmp(Bytes file, ScanOptions options, Facts& facts);
Scan scan_tiff(Bytes file, ScanOptions options, Facts& facts);
Scan scan_gif(Bytes bytes, ScanOptions options, Facts& facts);
Scan scan_jpeg2000(Bytes file, ScanOptions options, Facts& facts);
Scan scan_pnm(Bytes file, ScanOptions options, Facts& facts);

}  // namespace datavet::image
