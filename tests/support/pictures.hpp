#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace datavet::test {

/// A healthy RGB PNG, different for each seed.
std::string picture(std::uint32_t seed, std::uint32_t width = 64, std::uint32_t height = 48);

/// A grey PNG of upright stripes with these values.
std::string stripes(const std::vector<int>& values, std::uint32_t width = 64, std::uint32_t height = 48);

/// A black one-bit PNG, which is small however many pixels it has.
std::string vast_picture(std::uint32_t width, std::uint32_t height);

}  // namespace datavet::test
