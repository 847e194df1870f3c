#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "base/spool.hpp"
#include "model/sample.hpp"
#include "pipeline/parallel.hpp"

namespace datavet {

/// Samples that follow each other in one part.
struct Batch {
  std::uint32_t part = 0;
  std::vector<Sample> samples;
  double progress = 0;  ///< The fraction of the replay that is done after this batch.
};

/// The observed samples, in a temporary file, so that later stages need neither the dataset nor much memory.
class SampleStore {
 public:
  explicit SampleStore(const std::string& folder) : spool_(folder) {}

  /// Takes samples whose `index` is their position in the part. Any thread may call it, in any order.
  /// Returns their `encode_samples`.
  std::string add(std::uint32_t part, const std::vector<Sample>& samples);
  /// Takes back all that was added of a part.
  void remove(std::uint32_t part);
  /// Puts the batches in input order, and numbers the samples through all the parts.
  void finish();

  [[nodiscard]] std::uint64_t size() const { return size_; }

  /// Calls `consume` with each sample, in input order.
  void for_each(unsigned jobs, const std::function<void(const Sample&)>& consume) const;

  /// Calls `work(batch)` in parallel, and then `consume(batch, result)` with what that returned, in input order.
  template <class Work, class Consume>
  void replay(unsigned jobs, Work work, Consume consume) const {
    replay_blocks(blocks_, jobs, work, consume);
  }

  /// The same for only the batches that hold a wanted sample.
  template <class Work, class Consume>
  void replay_some(const std::vector<bool>& wanted, unsigned jobs, Work work, Consume consume) const {
    replay_blocks(blocks_holding(wanted), jobs, work, consume);
  }

 private:
  /// Where a batch is stored.
  struct Block {
    std::uint32_t part = 0;
    std::uint32_t count = 0;
    std::uint64_t first_position = 0;  ///< Of its first sample, in the part.
    std::uint64_t samples_before_part = 0;
    std::uint64_t offset = 0;  ///< In the spool.
  };

  [[nodiscard]] std::vector<Block> blocks_holding(const std::vector<bool>& wanted) const;
  void read(const Block& block, Batch& batch) const;

  template <class Work, class Consume>
  void replay_blocks(std::span<const Block> blocks, unsigned jobs, Work& work, Consume& consume) const {
    // Reading into a batch that was used before saves most of the allocation.
    struct Slot {
      Batch batch;
      std::invoke_result_t<Work, Batch&> result;
    };
    std::vector<Slot> slots(std::size_t{4} * jobs);
    const auto work_on = [&](std::size_t number) {
      Slot& slot = slots[number % slots.size()];
      read(blocks[number], slot.batch);
      slot.batch.progress = static_cast<double>(number + 1) / static_cast<double>(blocks.size());
      slot.result = work(slot.batch);
    };
    for_each_in_order(blocks.size(), jobs, slots.size(), work_on, [&](std::size_t number) {
      Slot& slot = slots[number % slots.size()];
      consume(slot.batch, slot.result);
    });
  }

  /// The mutex is behind a pointer so that a store can be returned by value.
  std::unique_ptr<std::mutex> mutex_ = std::make_unique<std::mutex>();
  Spool spool_;
  std::vector<Block> blocks_;
  std::uint64_t size_ = 0;
};

}  // namespace datavet
