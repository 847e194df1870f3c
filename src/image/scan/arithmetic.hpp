#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>

namespace datavet::image {

inline bool among(std::uint64_t value, std::initializer_list<std::uint64_t> values) {
  return std::ranges::find(values, value) != values.end();
}

inline std::uint64_t divide_up(std::uint64_t dividend, std::uint64_t divisor) {
  return (dividend + divisor - 1) / divisor;
}

}  // namespace datavet::image
