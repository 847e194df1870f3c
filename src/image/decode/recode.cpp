#include <cmath>
#include <opencv2/core.hpp>
#include <opencv2/imgcodecs.hpp>

#include "image/decode/decode.hpp"
#include "image/decode/matrix.hpp"

// Repairs that change pixels.
namespace datavet::image {
namespace {

void replace_non_finite(cv::Mat& pixels, const Rewrite& wanted) {
  for (float& value : cv::Mat_<float>(pixels.reshape(1))) {
    if (!std::isfinite(value))
      value = static_cast<float>(std::isnan(value) ? wanted.nan_value
                                 : value > 0       ? wanted.inf_value
                                                   : -wanted.inf_value);
  }
}

cv::Mat to_rgb8(const cv::Mat& pixels) {
  double highest = 0;
  cv::minMaxIdx(pixels.reshape(1), nullptr, &highest);
  const double scale = pixels.depth() == CV_16U                   ? 1.0 / 257
                       : pixels.depth() == CV_32F && highest <= 1 ? 255
                                                                  : 255 / std::max(highest, 255.0);
  cv::Mat bytes;
  pixels.convertTo(bytes, CV_8U, scale);
  std::vector<cv::Mat> planes;
  cv::split(bytes, planes);
  for (std::size_t colour = 0; planes.size() == 4 && colour < 3; ++colour) {
    planes[colour] = 255 - cv::Mat(255 - planes[colour]).mul(planes[3], 1.0 / 255);
  }
  planes.resize(3, planes[0]);
  cv::merge(planes, bytes);
  return bytes;
}

cv::Mat to_indices(const cv::Mat& pixels, const std::vector<std::uint32_t>& colours) {
  std::vector<cv::Mat> planes;
  cv::split(pixels, planes);
  planes.resize(3, planes[0]);
  cv::Mat indices(pixels.size(), CV_8U, cv::Scalar(0));
  // From last to first, so that a colour that is listed twice gets its first index.
  for (std::size_t index = colours.size(); index-- > 0;) {
    const auto has_level = [&](int plane) { return planes[plane] == ((colours[index] >> (8 * plane)) & 0xff); };
    indices.setTo(static_cast<double>(index), has_level(0) & has_level(1) & has_level(2));
  }
  return indices;
}

const char* extension_of(Format format) {
  switch (format) {
    case Format::jpeg: return ".jpg";
    case Format::png: return ".png";
    case Format::webp: return ".webp";
    case Format::bmp: return ".bmp";
    default: return ".tif";
  }
}

}  // namespace

void datavet_recode_image(const RecodeJob& job, std::vector<std::uint8_t>& result) {
  const Facts& facts = job.facts;
  try {
    cv::setNumThreads(0);
    const cv::Mat file(1, static_cast<int>(job.file.size()), CV_8U, const_cast<std::uint8_t*>(job.file.data()));
    cv::Mat pixels = cv::imdecode(file, cv::IMREAD_UNCHANGED);
    if (pixels.empty()) return;
    // The new file has no EXIF, so it is always rotated upright. OpenCV has rotated a TIFF already.
    if (facts.format != Format::tiff) turn_upright(pixels, facts.orientation);
    if (job.wanted.replace_non_finite && pixels.depth() == CV_32F) replace_non_finite(pixels, job.wanted);
    if (job.wanted.to_rgb8) pixels = to_rgb8(pixels);
    if (job.wanted.map_255_to_1) {
      cv::extractChannel(pixels, pixels, 0);
      pixels.setTo(1, pixels == 255);
    }
    if (!job.wanted.colours.empty()) pixels = to_indices(pixels, job.wanted.colours);
    constexpr int quality = 95;
    constexpr int lossless_webp = 101;
    std::vector<int> options;
    if (facts.format == Format::jpeg) options = {cv::IMWRITE_JPEG_QUALITY, quality};
    if (facts.format == Format::webp) options = {cv::IMWRITE_WEBP_QUALITY, facts.lossy ? quality : lossless_webp};
    if (!cv::imencode(extension_of(facts.format), pixels, result, options)) result.clear();
  } catch (const cv::Exception& error) {
    if (error.code == cv::Error::StsNoMem) throw std::bad_alloc();
    result.clear();
  }
}

}  // namespace datavet::image
