// Groups a million hashes, of which SAME are one hash, and prints the seconds and the groups: hash-search SAME
#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "duplicates/hash_index.hpp"
#include "util/stopwatch.hpp"
#include "util/text.hpp"

int main(int count, char** words) {
  using namespace datavet;
  const auto same = count == 2 ? parse_integer(words[1]) : std::nullopt;
  if (!same) return 2;
  std::vector<std::uint64_t> hashes(1'000'000);
  std::mt19937_64 random(hashes.size());
  // As in a real hash, half of the bits are set.
  const auto balanced = [&] {
    std::uint64_t hash = 0;
    while (std::popcount(hash) != 32) hash = random();
    return hash;
  };
  const std::uint64_t repeated = balanced();
  for (std::int64_t i = 0; i < std::ssize(hashes); ++i) hashes[i] = i < *same ? repeated : balanced();
  std::ranges::shuffle(hashes, random);

  Stopwatch watch;
  const auto leaders = find_leaders(hashes, [](std::uint32_t, std::uint32_t) { return true; });
  const double seconds = watch.lap();
  std::uint32_t groups = 0;
  for (std::uint32_t i = 0; i < leaders.size(); ++i) groups += leaders[i] == i ? 1 : 0;
  std::puts(fmt::format("{:.1f} {}", seconds, groups).c_str());
}
