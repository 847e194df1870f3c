#pragma once

#include <memory>
#include <string>

#include "source/zip_archive.hpp"

struct z_stream_s;

namespace datavet {

/// Unpacks one member from its start to its end, and verifies its size and checksum on reaching the end. Any fault
/// throws an Error, after which the stream must not be used.
class ZipStream {
 public:
  ZipStream(const ZipArchive& archive, const ZipMember& member, std::uint64_t offset_in_archive);
  /// A stream that goes on from the same place. It takes about 40 KiB until it is read.
  ZipStream(const ZipStream& other);
  ZipStream& operator=(const ZipStream&) = delete;
  ~ZipStream();

  [[nodiscard]] std::uint64_t position() const { return position_; }
  /// Reads the next `count` bytes, which the member must have.
  void read(char* into, std::size_t count);

 private:
  /// Returns fewer than `count` bytes only at the end of the packed data.
  std::size_t inflate_into(char* into, std::size_t count);

  const ZipArchive& archive_;
  const ZipMember& member_;
  const std::uint64_t offset_;
  std::uint64_t position_ = 0;
  std::uint64_t packed_position_ = 0;  ///< Of the end of `packed_`.
  std::uint32_t crc_ = 0;
  std::unique_ptr<z_stream_s> zlib_;
  std::string packed_;
};

/// Unpacks and verifies a whole member at once, which is much faster than a stream, but holds its packed bytes too.
void unpack_at_once(const ZipArchive& archive, const ZipMember& member, char* into);

/// Reads bytes of the zip file that belong to the member. Throws an Error if the file lacks them.
void read_packed(const ZipArchive& archive, const ZipMember& member, std::uint64_t offset, char* into,
                 std::size_t count);

}  // namespace datavet
