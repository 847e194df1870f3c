#pragma once

#include "image/facts.hpp"

namespace datavet {

/// Whether two images have their edges in the same places and, unless one is grey, the same colours. Among a million
/// images, some hashes are close by chance. This second test rejects those false matches.
bool show_same_picture(const image::Likeness& first, const image::Likeness& second);

}  // namespace datavet
