#include "image/scan/scan.hpp"

namespace datavet::image {

Scan scan_format(Bytes file, bool simplify, Facts& facts) {
  switch (facts.format) {
    case Format::jpeg: return scan_jpeg(file, simplify, facts);
    case Format::png: return scan_png(file, simplify, facts);
    case Format::webp: return scan_webp(file, facts);
    case Format::bmp: return scan_bmp(file, facts);
    case Format::tiff: return scan_tiff(file, facts);
    case Format::gif: return scan_gif(file, facts);
    case Format::jpeg2000: return scan_jpeg2000(file, facts);
    case Format::pnm: return scan_pnm(file, facts);
    default: return {};
  }
}

}  // namespace datavet::image
