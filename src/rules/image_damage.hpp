#pragma once

#include "model/dataset.hpp"
#include "model/sample.hpp"

namespace datavet {

/// Reports what keeps a file from loading as the picture that it should be. Returns whether it does load.
bool check_soundness(const Profile& profile, const ImageFile& file, Findings& findings);

/// Reports an image that was not checked, unless a finding from position `first` on says so under this profile.
void check_was_examined(const Profile& profile, const ImageFile& file, std::size_t first, Findings& findings);

}  // namespace datavet
