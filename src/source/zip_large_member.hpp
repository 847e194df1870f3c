#pragma once

#include <atomic>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "source/zip_stream.hpp"

namespace datavet {

/// Reads any part of a member that is too large to hold in memory, from any number of threads.
///
/// Deflated data can only be unpacked forwards. So a read goes on from the nearest stream before it: one that an
/// earlier read left, or a copy of a bookmark. If a reader jumps about so much that this costs several passes, the
/// member is unpacked into a temporary file. The work is thus linear in the size, and the memory is bounded.
class LargeZipMember {
 public:
  LargeZipMember(std::shared_ptr<const ZipArchive> archive, const ZipMember& member);

  /// The range must lie within the member. The first read that reaches the end verifies the checksum of the whole.
  void read(std::uint64_t offset, char* into, std::size_t count);

 private:
  void read_by_stream(std::uint64_t offset, char* into, std::size_t count);
  std::unique_ptr<ZipStream> take_stream(std::uint64_t offset);
  /// Reads `count` bytes, and leaves bookmarks on the way. The bytes are dropped if `into` is null.
  void advance(ZipStream& stream, char* into, std::uint64_t count);
  const File& unpacked();

  std::shared_ptr<const ZipArchive> archive_;
  const ZipMember& member_;
  const std::uint64_t offset_;
  const std::uint64_t bookmark_spacing_;
  std::atomic<std::uint64_t> skipped_ = 0;
  std::atomic<bool> is_verified_ = false;

  std::mutex streams_mutex_;
  std::map<std::uint64_t, ZipStream> bookmarks_;  ///< By position.
  std::list<std::unique_ptr<ZipStream>> idle_;    ///< The last one used comes first.

  std::mutex unpacking_mutex_;
  std::optional<File> unpacked_;
};

}  // namespace datavet
