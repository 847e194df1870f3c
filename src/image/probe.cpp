#include "image/probe.hpp"

#include "image/decode/decode.hpp"
#include "image/scan/fault.hpp"
#include "image/scan/scan.hpp"

namespace datavet::image {

Facts probe(std::span<const std::uint8_t> bytes, Request request) {
  Facts facts;
  try {
    sniff(bytes, facts);
    if (facts.content != Content::image) return facts;
    const bool wants_values = request.pixels || request.histogram;
    Scan scan = scan_format(bytes, {wants_values, request.max_pixels, !request.histogram}, facts);
    // The scan reads a TIFF's directory as Pillow does, and libtiff is stricter.
    if (wants_values || !scan.proved || facts.floating || facts.format == Format::tiff) {
      datavet_decode_image(
          {bytes, scan.simplified.empty() ? bytes : scan.simplified, scan.proved, request, 1, &scan.raster}, facts);
    }
  } catch (const Fault& fault) {
    fault.record(facts);
  }
  return facts;
}

}  // namespace datavet::image
