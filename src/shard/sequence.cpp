#include "shard/sequence.hpp"

namespace datavet::shard {

Sequence::Sequence(std::vector<Reader>& results) : results_(results) {
  for (std::size_t shard = 0; shard < results.size(); ++shard) queue(shard);
}

void Sequence::queue(std::size_t shard) {
  if (const StoredSample* stored = results_[shard].front()) waiting_.emplace(stored->part, stored->sample.index, shard);
}

std::optional<StoredSample> Sequence::next() {
  if (waiting_.empty()) return std::nullopt;
  const std::size_t shard = std::get<2>(waiting_.top());
  waiting_.pop();
  StoredSample stored = std::move(*results_[shard].front());
  results_[shard].pop();
  queue(shard);
  return stored;
}

}  // namespace datavet::shard
