#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace datavet {

/// Two hashes that differ in at most this many bits may be of the same image.
inline constexpr int near_distance = 8;

/// Finds the 64-bit hashes near a given one, without looking at most of the others.
/// Each hash is stored under each of its four 16-bit quarters. A hash that differs by at least 3 bits in the first
/// quarter and at least 2 in each other quarter is at least 9 bits away. So a search only needs the buckets within 2
/// bits for the first quarter, and within 1 bit for the others.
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

/// Groups the hashes, and returns the position of each hash's group leader. That is the nearest earlier leader within
/// `near_distance` for which `confirm(leader, position)` is true. If there is none, the hash leads a new group. Every
/// member resembles its leader directly, so a chain of small differences cannot join unrelated images.
std::vector<std::uint32_t> find_leaders(std::span<const std::uint64_t> hashes,
                                        const std::function<bool(std::uint32_t, std::uint32_t)>& confirm);

}  // namespace datavet
