#include "base/hash.hpp"

#include <xxhash.h>

namespace datavet {
namespace {

constexpr std::size_t digits_of_hash = 16;

void write_hex(std::uint64_t hash, char* into) {
  for (std::size_t at = digits_of_hash; at > 0; --at, hash >>= 4) into[at - 1] = "0123456789abcdef"[hash & 15];
}

}  // namespace

std::uint64_t hash64(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

Digest digest_of(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.low64, hash.high64};
}

std::string to_hex(std::uint64_t hash) {
  std::string hex(digits_of_hash, '0');
  write_hex(hash, hex.data());
  return hex;
}

std::string to_hex(const Digest& digest) {
  std::string hex(2 * digits_of_hash, '0');
  write_hex(digest.high, hex.data());
  write_hex(digest.low, hex.data() + digits_of_hash);
  return hex;
}

}  // namespace datavet
