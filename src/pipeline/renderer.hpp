#pragma once

#include "listing/file_tree.hpp"
#include "worker/pool.hpp"

namespace datavet {

/// Reads the image, unless its bytes are in memory, and has a worker render it. Sets its state, content and facts. The
/// result is empty if it cannot be read or decoded.
std::string render_image(worker::Pool& workers, const FileTree& tree, ImageFile& image, const image::Render& wanted,
                         std::uint64_t max_pixels);

}  // namespace datavet
