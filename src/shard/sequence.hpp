#pragma once

#include <functional>
#include <optional>
#include <queue>
#include <vector>

#include "shard/reader.hpp"

namespace datavet::shard {

/// The samples of all shards, in the order that one run would have given them.
class Sequence {
 public:
  explicit Sequence(std::vector<Reader>& results);

  /// Nothing after the last.
  std::optional<StoredSample> next();

 private:
  /// A sample's part, its index, and the shard that has it.
  using Waiting = std::tuple<std::uint32_t, std::uint64_t, std::size_t>;

  void queue(std::size_t shard);

  std::vector<Reader>& results_;
  std::priority_queue<Waiting, std::vector<Waiting>, std::greater<>> waiting_;
};

}  // namespace datavet::shard
