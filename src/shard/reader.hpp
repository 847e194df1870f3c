#pragma once

#include "shard/format.hpp"

namespace datavet::shard {

/// Reads a shard's result, sample by sample. If the result is invalid, it throws an Error that names its folder.
class Reader {
 public:
  explicit Reader(std::string result_folder);

  /// The sample that comes next; null after the last.
  StoredSample* front();
  void pop() { ++taken_; }

  std::string folder;
  std::int64_t version = format_version;
  Origin origin;
  Ending ending;

 private:
  template <class Value>
  void read_block(std::uint64_t& position, Value& value) const;

  std::uint64_t size_ = 0;
  std::uint64_t ending_at_ = 0;
  std::uint64_t position_ = 0;
  std::vector<StoredSample> batch_;
  std::size_t taken_ = 0;
};

}  // namespace datavet::shard
