#include "pipeline/diff/match.hpp"

#include <algorithm>
#include <array>

#include "base/hash.hpp"
#include "base/interrupt.hpp"
#include "pipeline/parallel.hpp"

namespace datavet::diff {
namespace {

/// What two samples must share to be paired in one pass.
struct Shared {
  bool name = false;
  bool content = false;
  bool targets = false;
  bool split = false;
};

constexpr auto passes = std::to_array<Shared>({
    {.name = true, .content = true, .targets = true, .split = true},
    {.name = true, .content = true, .targets = true},
    {.name = true, .content = true, .split = true},
    {.name = true, .content = true},
    {.content = true, .targets = true, .split = true},
    {.content = true, .split = true},
    {.content = true, .targets = true},
    {.content = true},
    {.name = true, .targets = true, .split = true},
    {.name = true, .split = true},
    {.name = true},
});

using Keyed = std::vector<std::pair<std::uint64_t, std::uint32_t>>;

/// The samples that have no partner yet, sorted by a hash of what they must share.
Keyed keyed_by(const Shared& shared, const Table& table, const Table& other,
               const std::vector<std::uint32_t>& partners) {
  std::vector<std::uint64_t> splits;
  for (const std::string& name : split_names(table, other)) splits.push_back(hash64(name));
  Keyed keyed;
  keyed.reserve(std::ranges::count(partners, no_sample));
  for (std::uint32_t sample = 0; sample < partners.size(); ++sample) {
    const Table::Entry& entry = table.entries[sample];
    // Two images that cannot be read are not the same for that.
    if (partners[sample] != no_sample || (!shared.name && entry.content == 0)) continue;
    const std::array<std::uint64_t, 4> parts{shared.name ? entry.name : 0, shared.content ? entry.content : 0,
                                             shared.targets ? entry.targets : 0,
                                             shared.split ? splits[entry.split] : 0};
    keyed.emplace_back(hash64({reinterpret_cast<const char*>(parts.data()), sizeof parts}), sample);
  }
  std::ranges::sort(keyed);
  return keyed;
}

}  // namespace

std::vector<std::string> split_names(const Table& table, const Table& other) {
  if (table.splits.size() == 1 && other.splits.size() == 1 && table.splits.front().name == "all")
    return {other.splits.front().name};
  std::vector<std::string> names;
  names.reserve(table.splits.size());
  for (const Table::Split& split : table.splits) names.push_back(split.name);
  return names;
}

Partners match(const Table& before, const Table& after, unsigned jobs) {
  Partners partners{std::vector(before.entries.size(), no_sample), std::vector(after.entries.size(), no_sample)};
  for (const Shared& shared : passes) {
    throw_if_interrupted();
    Keyed old;
    Keyed now;
    for_each_in_parallel(2, jobs, [&](std::size_t side) {
      if (side == 0) old = keyed_by(shared, before, after, partners.of_before);
      if (side == 1) now = keyed_by(shared, after, before, partners.of_after);
    });
    auto candidate = old.begin();
    for (const auto& [key, sample] : now) {
      while (candidate != old.end() && candidate->first < key) ++candidate;
      if (candidate == old.end() || candidate->first != key) continue;
      partners.of_after[sample] = candidate->second;
      partners.of_before[candidate->second] = sample;
      ++candidate;
    }
  }
  return partners;
}

}  // namespace datavet::diff
