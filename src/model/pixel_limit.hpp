#pragma once

#include <cstdint>

#include "image/facts.hpp"
#include "model/dataset.hpp"

namespace datavet {

/// The most pixels that an image may have, to be scanned and decoded.
inline std::uint64_t pixel_limit(const Profile& profile) {
  const double chosen = profile.limits.max_pixels;
  return chosen > 0 ? static_cast<std::uint64_t>(chosen) : image::Request{}.max_pixels;
}

}  // namespace datavet
