#pragma once

namespace cv {
class Mat;
}

namespace datavet::image {

/// Whether one image can be stretched, moved and perhaps mirrored so that it covers about half of the other or more,
/// and most of their common detail then agrees. Both are BGR with 8 bits.
bool is_altered_copy(const cv::Mat& first, const cv::Mat& second);

}  // namespace datavet::image
