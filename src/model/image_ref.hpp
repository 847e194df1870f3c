#pragma once

#include <string>
#include <tuple>

#include "model/sample.hpp"

namespace datavet {

/// Where an image is. It can be stored, and `fetch_images` finds the image again by it.
struct ImageRef {
  std::string path;       ///< As in `ImageFile`.
  std::string container;  ///< The tar file that holds it, from the root. Empty if it is a file of its own.

  auto members() { return std::tie(path, container); }
};

/// Where one of a sample's images is.
inline ImageRef ref_of(const ImageFile& image, const Sample& sample) {
  const bool is_member = !sample.key.empty();
  return {image.path, is_member ? sample.source : ""};
}

}  // namespace datavet
