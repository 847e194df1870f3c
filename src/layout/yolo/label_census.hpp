#pragma once

#include <set>
#include <string>

#include "layout/yolo/discovery.hpp"

namespace datavet::yolo {

/// Reports splits without labels or objects, images without a label file, and label files without an image. Returns
/// the label files that several images share.
std::set<std::string> take_label_census(const Found& found, Findings& findings);

}  // namespace datavet::yolo
