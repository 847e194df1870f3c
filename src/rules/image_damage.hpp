#pragma once

#include "model/sample.hpp"

namespace datavet {

/// Reports what keeps a file from loading as the picture that it should be. Returns whether it does load.
bool check_soundness(const ImageFile& file, Findings& findings);

}  // namespace datavet
