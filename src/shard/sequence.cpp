#include "shard/sequence.hpp"

#include "util/fail.hpp"

namespace datavet::shard {

Sequence::Sequence(std::vector<Reader>& results, bool by_part) : results_(results), by_part_(by_part) {
  for (std::size_t shard = 0; shard < results.size(); ++shard) queue(shard);
}

void Sequence::queue(std::size_t shard) {
  if (const StoredSample* stored = results_[shard].front())
    waiting_.emplace(by_part_ ? stored->sample.part : stored->sample.index, shard);
}

std::optional<StoredSample> Sequence::next() {
  if (waiting_.empty()) return std::nullopt;
  const std::size_t shard = waiting_.top().second;
  waiting_.pop();
  StoredSample stored = std::move(*results_[shard].front());
  results_[shard].pop();
  queue(shard);
  if (!by_part_ && stored.sample.index != index_)
    fail("the shards disagree about the samples: the data changed as they ran");
  stored.sample.index = index_++;
  return stored;
}

}  // namespace datavet::shard
