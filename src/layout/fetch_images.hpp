#pragma once

#include <cstdint>
#include <vector>

#include "layout/layout.hpp"
#include "model/image_ref.hpp"

namespace datavet {

/// Returns one ImageFile for each reference, in the same form as a layout would. A member of a container comes with its
/// bytes. An ordinary file is left for the caller to read straight into shared memory.
///
/// To reach a member, the data before it may have to be read. Reading stops after `budget` bytes in total, and the
/// members that were not reached are marked `missing`.
std::vector<ImageFile> fetch_images(const Layout& layout, const std::vector<ImageRef>& refs, std::uint64_t budget);

}  // namespace datavet
