#pragma once

#include <string>
#include <tuple>

#include "model/sample.hpp"

namespace datavet {

/// Where an image is. It can be stored, and `fetch_images` finds the image again by it.
struct ImageRef {
  std::string path;       ///< As in `ImageFile`.
  std::string container;  ///< The tar file or table that holds it, from the root. Empty if it is a file of its own.

  auto members() { return std::tie(path, container); }
};

/// Whether the image lies inside the sample's source, and is no file of its own.
inline bool is_member(const ImageFile& image, const Sample& sample) {
  return !sample.source.empty() && image.path.size() > sample.source.size() && image.path.starts_with(sample.source) &&
         image.path[sample.source.size()] == '/' && image.state != FileState::missing;
}

/// Where one of a sample's images is.
inline ImageRef ref_of(const ImageFile& image, const Sample& sample) {
  return {image.path, is_member(image, sample) ? sample.source : ""};
}

}  // namespace datavet
