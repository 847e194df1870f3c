#pragma once

#include "model/sample.hpp"

namespace datavet {

/// The share of a dataset that one of `count` shard tasks reads.
struct Share {
  std::uint64_t index = 0;
  std::uint64_t count = 1;

  [[nodiscard]] bool has(std::uint64_t number) const { return number % count == index; }
};

/// Samples that can be read without those of any other part, such as a tar file. Several parts are read at once, and
/// each by one thread at a time.
class Part {
 public:
  virtual ~Part() = default;

  /// Fills an empty Sample with the next record, and sets its `index` to the record's position in the part. Returns
  /// false after the last record. Work that can run in parallel is left to `Layout::complete`.
  virtual bool next(Sample& sample) = 0;
  /// The fraction of the part that has been read, from 0 to 1.
  [[nodiscard]] virtual double progress() const = 0;

  /// The part's position in input order, among the parts of all shares.
  std::uint32_t number = 0;
  /// How much work it is, compared with the other parts.
  std::uint64_t weight = 1;
  /// Findings about the part as a whole. They are complete once `next` has returned false.
  Findings findings;
};

}  // namespace datavet
