#pragma once

#include "image/facts.hpp"

namespace datavet {

/// Whether two pictures have their edges in the same places and, unless one is grey, the same colours. Among a million
/// pictures some hashes are near by chance; this is the second measure, which chance does not meet.
bool show_same_picture(const image::Likeness& first, const image::Likeness& second);

}  // namespace datavet
