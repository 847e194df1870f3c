#pragma once

#include <functional>
#include <optional>
#include <queue>
#include <vector>

#include "shard/result.hpp"

namespace datavet::shard {

/// The samples of all shards, in the order that one run would have given them.
class Sequence {
 public:
  /// `by_part` says that the shards shared whole parts, and each numbered its own samples.
  Sequence(std::vector<Reader>& results, bool by_part);

  /// Nothing after the last.
  std::optional<StoredSample> next();

 private:
  /// A sample's index or part, and the shard that has it.
  using Waiting = std::pair<std::uint64_t, std::size_t>;

  void queue(std::size_t shard);

  std::vector<Reader>& results_;
  bool by_part_;
  std::uint64_t index_ = 0;
  std::priority_queue<Waiting, std::vector<Waiting>, std::greater<>> waiting_;
};

}  // namespace datavet::shard
