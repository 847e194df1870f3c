#include "util/hash.hpp"

#include <xxhash.h>

namespace datavet {

std::uint64_t hash64(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

}  // namespace datavet
