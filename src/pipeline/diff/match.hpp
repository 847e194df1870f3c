#pragma once

#include "pipeline/diff/table.hpp"

namespace datavet::diff {

inline constexpr std::uint32_t no_sample = UINT32_MAX;

/// For each sample of one version, which sample of the other it is, or `no_sample`.
struct Partners {
  std::vector<std::uint32_t> of_before;
  std::vector<std::uint32_t> of_after;
};

/// The names of a table's splits. A dataset without splits takes the name of the other's only one.
std::vector<std::string> split_names(const Table& table, const Table& other);

/// Pairs the samples that have the most in common first, whatever their order. The same image counts for more than the
/// same name.
Partners match(const Table& before, const Table& after, unsigned jobs);

}  // namespace datavet::diff
