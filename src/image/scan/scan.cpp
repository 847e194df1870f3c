#include "image/scan/scan.hpp"

namespace datavet::image {

Scan scan_format(Bytes file, ScanOptions options, Facts& facts) {
  switch (facts.format) {
    case Format::jpeg: return scan_jpeg(file, options, facts);
    case Format::png: return scan_png(file, options, facts);
    case Format::webp: return scan_webp(file, options, facts);
    case Format::bmp: return scan_bmp(file, options, facts);
    case Format::tiff: return scan_tiff(file, options, facts);
    case Format::gif: return scan_gif(file, options, facts);
    case Format::jpeg2000: return scan_jpeg2000(file, options, facts);
    case Format::pnm: return scan_pnm(file, options, facts);
    default: return {};
  }
}

}  // namespace datavet::image
