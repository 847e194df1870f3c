#include "pipeline/sample_store.hpp"

#include <algorithm>

#include "base/wire.hpp"

namespace datavet {

std::string SampleStore::add(std::uint32_t part, const std::vector<Sample>& samples) {
  if (samples.empty()) return {};
  std::string bytes = encode_samples(samples);
  const std::lock_guard lock(*mutex_);
  blocks_.push_back({.part = part,
                     .count = static_cast<std::uint32_t>(samples.size()),
                     .first_position = samples.front().index,
                     .offset = spool_.append(bytes)});
  return bytes;
}

void SampleStore::remove(std::uint32_t part) {
  const std::lock_guard lock(*mutex_);
  std::erase_if(blocks_, [&](const Block& block) { return block.part == part; });
}

void SampleStore::finish() {
  spool_.finish_writing();
  std::ranges::sort(blocks_, {}, [](const Block& block) { return std::pair(block.part, block.first_position); });
  const Block* previous = nullptr;
  for (Block& block : blocks_) {
    const bool starts_part = previous == nullptr || previous->part != block.part;
    block.samples_before_part = starts_part ? size_ : previous->samples_before_part;
    size_ += block.count;
    previous = &block;
  }
}

void SampleStore::for_each(unsigned jobs, const std::function<void(const Sample&)>& consume) const {
  const auto no_work = [](const Batch& /*batch*/) { return nullptr; };
  replay(jobs, no_work, [&](const Batch& batch, std::nullptr_t) { std::ranges::for_each(batch.samples, consume); });
}

std::vector<SampleStore::Block> SampleStore::blocks_holding(const std::vector<bool>& wanted) const {
  std::vector<Block> holding;
  auto first = wanted.begin();
  for (const Block& block : blocks_) {
    const auto end = first + block.count;
    if (std::find(first, end, true) != end) holding.push_back(block);
    first = end;
  }
  return holding;
}

void SampleStore::read(const Block& block, Batch& batch) const {
  std::string bytes;
  std::uint64_t offset = block.offset;
  spool_.read(offset, bytes);
  decode_samples(bytes, batch.samples);
  batch.part = block.part;
  for (Sample& sample : batch.samples) sample.index += block.samples_before_part;
}

}  // namespace datavet
