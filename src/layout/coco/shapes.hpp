#pragma once

#include <string_view>

#include "model/sample.hpp"

namespace datavet::coco {

/// Reads a segmentation that is a list of lists of numbers, as nearly all are. Those are most of a COCO file, so they
/// are read without building a Value. Returns false, having read nothing, for any other text.
bool read_polygons(std::string_view text, Annotation& annotation);

/// Checks a segmentation that is not a list of polygons. Returns why it cannot be decoded, or an empty string.
std::string check_other_shape(const Value& segmentation, const Sample& sample);

}  // namespace datavet::coco
