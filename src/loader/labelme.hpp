#pragma once

#include "model/sample.hpp"

namespace datavet::labelme {

/// Reports an image file that LabelMe's reader refuses to open.
void check_sample(const Sample& sample, Findings& findings);

}  // namespace datavet::labelme
