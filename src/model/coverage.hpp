#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace datavet {

/// What a verdict covers.
struct Coverage {
  static constexpr std::size_t most_paths = 1000;

  /// "pictures", and those of "labels", "boxes", "polygons", "keypoints", "masks" and "text" that were read.
  std::vector<std::string> checked;
  /// The first `most_paths` of the files that were not read and are not known to be harmless.
  std::vector<std::string> unread;
  std::uint64_t unread_count = 0;

  [[nodiscard]] bool is_pictures_only() const { return checked.size() == 1; }
};

}  // namespace datavet
