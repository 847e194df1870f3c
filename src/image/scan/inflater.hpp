#pragma once

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <new>

#include "image/scan/cursor.hpp"

namespace datavet::image {

/// Inflates a zlib stream a piece at a time, with the library whose verdict Pillow would get.
class Inflater {
 public:
  explicit Inflater(Bytes packed) : unread_(packed) {
    if (inflateInit(&stream_) != Z_OK) throw std::bad_alloc();
  }
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater() { inflateEnd(&stream_); }

  /// Returns how much of `out` was filled: less than all only if the stream ended, broke or ran out.
  std::size_t read(std::span<std::uint8_t> out) {
    stream_.next_out = out.data();
    stream_.avail_out = out.size();
    while (status_ == Z_OK && stream_.avail_out > 0) {
      stream_.next_in = unread_.data();
      stream_.avail_in = std::min<std::size_t>(unread_.size(), 1 << 30);
      status_ = inflate(&stream_, Z_NO_FLUSH);
      unread_ = unread_.subspan(stream_.next_in - unread_.data());
    }
    if (status_ == Z_MEM_ERROR) throw std::bad_alloc();
    return out.size() - stream_.avail_out;
  }

  bool ended() const { return status_ == Z_STREAM_END; }
  bool broken() const { return status_ == Z_DATA_ERROR || status_ == Z_NEED_DICT; }
  bool has_input() const { return !unread_.empty(); }

 private:
  Bytes unread_;
  z_stream stream_{};
  int status_ = Z_OK;
};

}  // namespace datavet::image
