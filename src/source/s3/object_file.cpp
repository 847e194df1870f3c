#include "source/s3/object_file.hpp"

#include <algorithm>
#include <list>
#include <mutex>

namespace datavet::s3 {
namespace {

// The first block is small, since many files are opened only to see how they start.
constexpr std::uint64_t first_block_bytes = 64 << 10;
constexpr std::uint64_t block_bytes = 1 << 20;
constexpr std::uint64_t most_blocks_ahead = 8;
constexpr std::size_t most_blocks_held = 2 * most_blocks_ahead;

std::uint64_t block_at(std::uint64_t offset) { return (offset + block_bytes - first_block_bytes) / block_bytes; }

std::uint64_t start_of(std::uint64_t block) { return block == 0 ? 0 : first_block_bytes + (block - 1) * block_bytes; }

class ObjectFile final : public InputFile {
 public:
  ObjectFile(Requests& requests, std::string path, std::uint64_t size)
      : requests_(requests), path_(std::move(path)), size_(size) {}

  [[nodiscard]] std::uint64_t size() const override { return size_; }
  [[nodiscard]] const std::string& name() const override { return path_; }

  std::size_t read_at(std::uint64_t offset, char* into, std::size_t size) const override {
    if (offset >= size_) return 0;
    const std::uint64_t end = offset + std::min<std::uint64_t>(size, size_ - offset);
    for (std::uint64_t at = offset; at < end;) {
      const std::uint64_t block = block_at(at);
      const Requests::Bytes bytes = fetch_from(block, block_at(end - 1));
      at += requests_.wait_for(bytes).copy(into + (at - offset), end - at, at - start_of(block));
    }
    return end - offset;
  }

 private:
  struct Block {
    std::uint64_t number = 0;
    Requests::Bytes bytes;
  };

  /// Returns one block, and starts on those after it that are needed or likely to be.
  Requests::Bytes fetch_from(std::uint64_t block, std::uint64_t last_needed) const {
    const std::lock_guard lock(mutex_);
    if (block != latest_) blocks_in_order_ = block == latest_ + 1 ? blocks_in_order_ + 1 : 0;
    latest_ = block;
    const std::uint64_t likely = blocks_in_order_ < 2 ? 0 : 2 * blocks_in_order_;
    const std::uint64_t ahead = std::min(std::max(last_needed - block, likely), most_blocks_ahead);
    Requests::Bytes bytes = fetch(block);
    for (std::uint64_t next = block + 1; next <= block + ahead && start_of(next) < size_; ++next) fetch(next);
    return bytes;
  }

  const Requests::Bytes& fetch(std::uint64_t block) const {
    if (const auto held = std::ranges::find(held_, block, &Block::number); held != held_.end()) {
      held_.splice(held_.begin(), held_, held);
    } else {
      const std::uint64_t start = start_of(block);
      const std::uint64_t end = std::min(start_of(block + 1), size_);
      held_.push_front({block, requests_.start_reading(path_, start, end - start)});
      if (held_.size() > most_blocks_held) held_.pop_back();
    }
    return held_.front().bytes;
  }

  Requests& requests_;
  std::string path_;
  std::uint64_t size_;
  mutable std::mutex mutex_;
  mutable std::list<Block> held_;  ///< The one that was last asked for comes first.
  mutable std::uint64_t latest_ = 0;
  mutable std::uint64_t blocks_in_order_ = 0;
};

}  // namespace

std::unique_ptr<InputFile> open_object(Requests& requests, const std::string& path, std::uint64_t size) {
  return std::make_unique<ObjectFile>(requests, path, size);
}

}  // namespace datavet::s3
