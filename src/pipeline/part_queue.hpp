#pragma once

#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <vector>

#include "layout/layout.hpp"

namespace datavet {

/// Lets many threads read batches from a few open parts, so that several tar files are unpacked at once.
class PartQueue {
 public:
  /// The parts must outlive it.
  PartQueue(std::vector<Part*> parts, unsigned most_open);

  struct Read {
    const Part* part = nullptr;  ///< Null once nothing is left.
    bool is_last = false;
    std::uint64_t samples_so_far = 0;  ///< Of the part, with those of this batch.
  };

  /// Reads up to `most_samples` from a part that no other thread is reading, and waits for one if it must. The batch at
  /// the end of a part may be empty.
  Read read_batch(std::size_t most_samples, std::vector<Sample>& samples);

  /// Ends the reading for all threads, after one of them has failed.
  void stop();

  /// The fraction of all the parts that has been read.
  [[nodiscard]] double progress();

 private:
  Part* take();

  const std::vector<Part*> parts_;
  const unsigned most_open_;
  double total_weight_ = 0;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Part*> idle_;  ///< The open parts that no thread is reading.
  std::map<const Part*, std::uint64_t> samples_read_;
  std::size_t started_ = 0;
  unsigned open_ = 0;
  double weight_read_ = 0;
  bool is_stopped_ = false;
};

}  // namespace datavet
