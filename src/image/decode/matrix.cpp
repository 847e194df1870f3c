#include "image/decode/matrix.hpp"

#include <opencv2/core.hpp>

namespace datavet::image {

cv::Mat view_of(const Raster& raster) {
  return std::visit(
      [&]<class Sample>(const std::vector<Sample>& samples) {
        return cv::Mat(static_cast<int>(raster.height), static_cast<int>(raster.width),
                       CV_MAKETYPE(cv::DataType<Sample>::depth, raster.channels), const_cast<Sample*>(samples.data()));
      },
      raster.samples);
}

cv::Mat colours_of(const Raster& raster) {
  cv::Mat pixels = view_of(raster);
  if (raster.channels != 3) {
    cv::Mat three(pixels.size(), CV_MAKETYPE(pixels.depth(), 3));
    const int step = raster.channels > 3 ? 1 : 0;
    cv::mixChannels(pixels, three, {0, 0, step, 1, 2 * step, 2});
    pixels = three;
  }
  if (!raster.palette.empty()) {
    cv::Mat table = cv::Mat::zeros(1, 256, CV_8UC3);
    for (int i = 0; i < table.cols && i < std::ssize(raster.palette); ++i)
      table.at<cv::Vec3b>(i) = {raster.palette[i].blue, raster.palette[i].green, raster.palette[i].red};
    cv::LUT(pixels, table, pixels);
  }
  if (pixels.depth() == CV_16U || pixels.depth() == CV_32S) pixels.convertTo(pixels, CV_32F, 1.0 / 65535);
  return pixels;
}

void turn_upright(cv::Mat& pixels, int orientation) {
  if (orientation >= 5) pixels = pixels.t();
  // After that, 5 to 8 need the same mirroring as 1 to 4.
  const int mirroring = (orientation - 1) % 4;
  if (mirroring != 0) cv::flip(pixels, pixels, mirroring == 1 ? 1 : mirroring == 2 ? -1 : 0);
}

}  // namespace datavet::image
