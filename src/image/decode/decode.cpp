#include "image/decode/decode.hpp"

#include <cerrno>

#include "image/decode/codecs.hpp"
#include "image/decode/look.hpp"
#include "image/decode/measure.hpp"
#include "image/scan/fault.hpp"

namespace datavet::image {
namespace {

std::optional<Raster> decode_jpeg(const DecodeJob& job, Facts& facts) {
  if (!job.proved) check_with_libjpeg(job.file, facts);
  if (!job.request.histogram && !job.request.pixels) return std::nullopt;
  if (!job.request.histogram && job.reduction > 1) {
    auto small = decode_with_opencv(job.reduction == 8 ? job.simplified : job.file, facts, job.reduction);
    if (small) small->reduction = job.reduction;
    // Fine detail averages out, so only the full size can show that an image is constant.
    if (!small || !measure_pixels(*small).constant) return small;
  }
  return decode_with_opencv(job.file, facts);
}

std::optional<Raster> decode_tiff(const DecodeJob& job, Facts& facts) {
  auto raster = decode_with_libtiff(job.file, facts);
  if (raster || (!job.request.pixels && !job.request.histogram)) return raster;
  return decode_with_opencv(job.file, facts);
}

std::optional<Raster> decode_jpeg2000(const DecodeJob& job, const Facts& facts) {
  if (!opencv_has_jpeg2000()) throw Fault::unchecked("this OpenCV has no decoder for JPEG 2000");
  auto raster = decode_with_opencv(job.file, facts);
  require(raster.has_value(), "the JPEG 2000 decoder fails on it");
  return raster;
}

/// If the scan has read all the data, Pillow can read it too, so a decoder's failure is no proof of damage.
void record_failure(const Fault& fault, const DecodeJob& job, Facts& facts) {
  if (!job.proved) return fault.record(facts);
  // OpenCV reads TIFF through libtiff, and Pillow only if it is compressed.
  if (facts.format == Format::tiff) return note_opencv_failure(facts, fault.what());
  suspect(facts, fault.what());
}

}  // namespace

std::optional<Raster> decode_image(const DecodeJob& job, Facts& facts) {
  switch (facts.format) {
    case Format::jpeg: return decode_jpeg(job, facts);
    case Format::png:
      if (facts.colour == Colour::palette) return decode_indexed_png(job.simplified, facts);
      return decode_with_opencv(job.simplified, facts);
    case Format::bmp:
      if (facts.colour != Colour::rgb) return unpack_indexed_bmp(job.file);
      return decode_with_opencv(job.file, facts);
    case Format::webp: return decode_webp(job.file);
    case Format::gif: return decode_gif(job.simplified, facts);
    case Format::avif: return decode_avif(job.file, job.request.max_pixels, facts);
    case Format::tiff: return decode_tiff(job, facts);
    case Format::jpeg2000: return decode_jpeg2000(job, facts);
    case Format::pnm: return unpack_pnm(job.file);
    default: return std::nullopt;
  }
}

void datavet_decode_image(const DecodeJob& job, Facts& facts) {
  errno = 0;
  std::optional<Raster> raster;
  try {
    if (job.raster != nullptr) raster = std::move(*job.raster);
    if (!raster)
      raster = decode_image({job.file, job.simplified, job.proved, job.request, reduction_for_look(facts)}, facts);
  } catch (const Fault& fault) {
    record_failure(fault, job, facts);
  }
  // Most codecs fail in the same way for a lack of memory as for bad data, but a failed malloc sets errno.
  if (!raster && errno == ENOMEM) throw std::bad_alloc();
  const bool wants_values = job.request.pixels || job.request.histogram;
  if (!raster && wants_values && facts.damage < Damage::truncated && facts.cause.empty())
    note_opencv_failure(facts, "its decoder gives no picture, so the pixels were not measured");
  if (!raster) return;
  if (job.request.pixels || facts.floating) facts.pixels = measure_pixels(*raster);
  if (job.request.pixels) facts.look = measure_look(*raster, facts);
  if (job.request.histogram) facts.histogram = count_values(*raster, facts);
}

}  // namespace datavet::image
