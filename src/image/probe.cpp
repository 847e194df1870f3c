#include "image/probe.hpp"

#include "image/decode/decode.hpp"
#include "image/scan/fault.hpp"
#include "image/scan/scan.hpp"

namespace datavet::image {
namespace {

Scan scan_format(Bytes file, bool wants_values, Facts& facts) {
  switch (facts.format) {
    case Format::jpeg: return scan_jpeg(file, wants_values, facts);
    case Format::png: return scan_png(file, wants_values, facts);
    case Format::webp: return scan_webp(file, facts);
    case Format::bmp: return scan_bmp(file, facts);
    case Format::tiff: return scan_tiff(file, facts);
    case Format::gif: return scan_gif(file, facts);
    case Format::jpeg2000: return scan_jpeg2000(file, facts);
    case Format::pnm: return scan_pnm(file, facts);
    default: return {};
  }
}

}  // namespace

Facts probe(std::span<const std::uint8_t> bytes, Request request) {
  Facts facts;
  try {
    sniff(bytes, facts);
    if (facts.content != Content::image) return facts;
    const bool wants_values = request.pixels || request.histogram;
    const Scan scan = scan_format(bytes, wants_values, facts);
    if (wants_values || !scan.proved || facts.floating) {
      datavet_decode_image({bytes, scan.simplified.empty() ? bytes : scan.simplified, scan.proved, request}, facts);
    }
  } catch (const Fault& fault) {
    fault.record(facts);
  }
  return facts;
}

}  // namespace datavet::image
