#include "duplicates/hash_index.hpp"

#include <algorithm>
#include <bit>

#include "util/interrupt.hpp"

namespace datavet {
namespace {

constexpr std::uint32_t quarters = 4;

/// The position of the first near hash at or after `from`, or `hashes.size()` if there is none.
#ifdef __x86_64__
[[gnu::target("popcnt")]]  // Every 64-bit processor since 2008 has it, yet compilers do not assume so.
#endif
std::size_t
next_near(std::span<const std::uint64_t> hashes, std::size_t from, std::uint64_t hash) {
  while (from < hashes.size() && __builtin_popcountll(hashes[from] ^ hash) > near_distance) ++from;
  return from;
}

}  // namespace

HashIndex::HashIndex(std::size_t expected)
    : key_bits_(std::clamp(static_cast<int>(std::bit_width(expected)) - 3, 1, 16)), buckets_(quarters << key_bits_) {
  for (int flips = 0; flips <= 2; ++flips) {
    const std::uint32_t probed_quarters = flips < 2 ? quarters : 1;
    for (std::uint32_t flipped = 0; flipped < (1U << key_bits_); ++flipped) {
      if (std::popcount(flipped) != flips) continue;
      for (std::uint32_t quarter = 0; quarter < probed_quarters; ++quarter) probes_.push_back({quarter, flipped});
    }
  }
}

std::size_t HashIndex::position(std::uint64_t hash, Probe probe) const {
  const std::uint64_t key = (hash >> (16 * probe.quarter)) & ((1U << key_bits_) - 1);
  return (probe.quarter << key_bits_) | (key ^ probe.flipped);
}

void HashIndex::add(std::uint64_t hash, std::uint32_t id) {
  for (std::uint32_t quarter = 0; quarter < quarters; ++quarter) {
    Bucket& bucket = buckets_[position(hash, {quarter})];
    bucket.hashes.push_back(hash);
    bucket.ids.push_back(id);
  }
}

std::vector<HashIndex::Match> HashIndex::near(std::uint64_t hash, std::size_t most) const {
  // Cache misses take most of the time, so prefetch all the buckets before reading the first.
  for (const Probe probe : probes_) __builtin_prefetch(&buckets_[position(hash, probe)]);
  for (const Probe probe : probes_) __builtin_prefetch(buckets_[position(hash, probe)].hashes.data());
  std::vector<Match> matches;
  // A hash may be found once under each quarter.
  const auto has_enough = [&] { return matches.size() / quarters > most; };
  for (const Probe probe : probes_) {
    const Bucket& bucket = buckets_[position(hash, probe)];
    for (std::size_t at = 0; !has_enough(); ++at) {
      at = next_near(bucket.hashes, at, hash);
      if (at == bucket.hashes.size()) break;
      matches.push_back({std::popcount(bucket.hashes[at] ^ hash), bucket.ids[at]});
    }
  }
  std::ranges::sort(matches);
  matches.erase(std::unique(matches.begin(), matches.end()), matches.end());
  matches.resize(std::min(matches.size(), most));
  return matches;
}

std::vector<std::uint32_t> find_leaders(std::span<const std::uint64_t> hashes,
                                        const std::function<bool(std::uint32_t, std::uint32_t)>& confirm) {
  // Without a bound, many different images with one hash, such as scans of one form, would take quadratic time.
  constexpr std::size_t most_candidates = 32;
  HashIndex index(hashes.size());
  std::vector<std::uint32_t> leaders(hashes.size());
  for (std::uint32_t at = 0; at < hashes.size(); ++at) {
    throw_if_interrupted();
    const auto matches = index.near(hashes[at], most_candidates);
    const auto match = std::ranges::find_if(matches, [&](auto candidate) { return confirm(candidate.id, at); });
    leaders[at] = match == matches.end() ? at : match->id;
    if (leaders[at] == at) index.add(hashes[at], at);
  }
  return leaders;
}

}  // namespace datavet
