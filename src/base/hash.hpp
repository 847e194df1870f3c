#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>

// XXH3: the same on every machine and in every run.
namespace datavet {

std::uint64_t hash64(std::string_view bytes, std::uint64_t seed = 0);

/// A 128-bit hash. Collisions are so unlikely that equal digests are taken to mean equal bytes.
struct Digest {
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  auto operator<=>(const Digest&) const = default;
  auto members() { return std::tie(low, high); }
};

Digest digest_of(std::string_view bytes);

/// 32 hexadecimal digits, as `xxhsum -H2` prints them.
std::string to_hex(const Digest& digest);
/// 16 hexadecimal digits.
std::string to_hex(std::uint64_t hash);

}  // namespace datavet
