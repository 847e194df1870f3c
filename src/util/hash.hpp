#pragma once

#include <cstdint>
#include <string_view>

namespace datavet {

/// XXH3: the same on every machine and in every run.
std::uint64_t hash64(std::string_view bytes);

}  // namespace datavet
