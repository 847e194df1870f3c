#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace datavet {

/// Two hashes that differ in at most this many bits may be of the same picture.
inline constexpr int near_distance = 8;

/// Finds the 64-bit hashes near a given one, without looking at most of the others.
///
/// A hash is filed under each of its four quarters. Had another three different bits in the first quarter and two in
/// each of the rest, it would be nine away; so it is enough to look under the keys that are nearer than that.
class HashIndex {
 public:
  struct Match {
    int distance = 0;
    std::uint32_t id = 0;

    auto operator<=>(const Match&) const = default;
  };

  /// `expected` only decides the size of the tables.
  explicit HashIndex(std::size_t expected);

  void add(std::uint64_t hash, std::uint32_t id);

  /// All that are within `near_distance`, nearest first. If there are more than `most`, only some of them.
  [[nodiscard]] std::vector<Match> near(std::uint64_t hash, std::size_t most) const;

 private:
  struct Bucket {
    std::vector<std::uint64_t> hashes;
    std::vector<std::uint32_t> ids;
  };
  /// A bucket to look in: a quarter's own, with these bits of its key flipped.
  struct Probe {
    std::uint32_t quarter = 0;
    std::uint32_t flipped = 0;
  };

  [[nodiscard]] std::size_t position(std::uint64_t hash, Probe probe) const;

  int key_bits_;
  std::vector<Probe> probes_;
  std::vector<Bucket> buckets_;
};

/// For each hash, the position of its leader: the nearest earlier leader that is near it and for which
/// `confirm(leader, position)` holds, or else its own. As every member is like its leader, groups do not chain.
std::vector<std::uint32_t> find_leaders(std::span<const std::uint64_t> hashes,
                                        const std::function<bool(std::uint32_t, std::uint32_t)>& confirm);

}  // namespace datavet
