#pragma once

#include <cstdint>
#include <vector>

#include "listing/file_tree.hpp"
#include "model/image_ref.hpp"

namespace datavet {

/// Finds images again, and returns one for each reference, in the form in which a layout gives it. So a member of a
/// container has its bytes, and a file of its own is left for the caller to read straight into shared memory.
///
/// Reaching a member means reading its container up to it. This stops after `budget` bytes of containers in all, and
/// the members that it has not reached are `missing`.
std::vector<ImageFile> fetch_images(const FileTree& tree, const std::vector<ImageRef>& refs, std::uint64_t budget);

}  // namespace datavet
