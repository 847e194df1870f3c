#include <algorithm>
#include <bit>
#include <random>

#include "duplicates/hash_index.hpp"
#include "duplicates/resemblance.hpp"
#include "support/doctest.hpp"

namespace datavet::test {
namespace {

/// Families of hashes that are up to 12 bits from a common one, so that many pairs are just near and many just not.
std::vector<std::uint64_t> families(std::size_t count) {
  std::mt19937_64 random(count);
  std::vector<std::uint64_t> hashes;
  for (std::uint64_t common = 0; hashes.size() < count;) {
    std::uint64_t hash = common = hashes.size() % 10 == 0 ? random() : common;
    for (std::uint64_t flips = random() % 13; flips > 0; --flips) hash ^= std::uint64_t{1} << random() % 64;
    hashes.push_back(hash);
  }
  return hashes;
}

TEST_CASE("the index finds what a comparison of all pairs finds") {
  const auto hashes = families(1500);
  for (const std::size_t expected : {1, 1500, 1'000'000}) {
    HashIndex index(expected);
    for (std::uint32_t id = 0; id < hashes.size(); ++id) index.add(hashes[id], id);
    std::size_t at_the_edge = 0;
    for (const std::uint64_t hash : hashes) {
      std::vector<HashIndex::Match> all;
      for (std::uint32_t id = 0; id < hashes.size(); ++id) {
        const int distance = std::popcount(hashes[id] ^ hash);
        if (distance <= near_distance) all.push_back({distance, id});
        at_the_edge += distance == near_distance ? 1 : 0;
      }
      std::ranges::sort(all);
      REQUIRE(index.near(hash, SIZE_MAX) == all);
    }
    CHECK(at_the_edge > 500);
  }
}

TEST_CASE("the second measure takes noise, but no other picture, moved object or other colour") {
  std::mt19937 random(1);
  const auto any_picture = [&] {
    image::Likeness likeness{.tint = std::string(32, 20)};
    while (likeness.grid.size() < 256) likeness.grid += static_cast<char>(random() % 150);
    return likeness;
  };
  const image::Likeness original = any_picture();
  image::Likeness copy = original;
  for (char& level : copy.grid) level = static_cast<char>(level + random() % 8);
  CHECK(show_same_picture(original, copy));
  CHECK_FALSE(show_same_picture(original, any_picture()));
  CHECK(show_same_picture(original, {.grid = copy.grid, .tint = std::string(32, 0)}));
  CHECK_FALSE(show_same_picture(original, {.grid = copy.grid, .tint = std::string(32, -20)}));
  copy.grid[100] = static_cast<char>(copy.grid[100] + 80);
  CHECK_FALSE(show_same_picture(original, copy));
}

TEST_CASE("groups do not chain") {
  const auto leaders =
      find_leaders(std::vector<std::uint64_t>{0, 0xff, 0xffff, 0xffffff}, [](auto, auto) { return true; });
  CHECK(leaders == std::vector<std::uint32_t>{0, 0, 2, 2});
}

TEST_CASE("many different pictures with one hash are not all compared with each other") {
  std::size_t comparisons = 0;
  const auto leaders =
      find_leaders(std::vector<std::uint64_t>(2000, 7), [&](auto, auto) { return ++comparisons == 0; });
  CHECK(leaders.back() == 1999);
  CHECK(comparisons <= 2000 * 32);
}

}  // namespace
}  // namespace datavet::test
