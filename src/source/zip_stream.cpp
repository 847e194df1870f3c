#include "source/zip_stream.hpp"

#include <libdeflate.h>
#include <zlib.h>

#include <algorithm>
#include <new>

namespace datavet {
namespace {

constexpr std::string_view wrong_checksum = "does not match its checksum";
constexpr std::string_view broken_data = "cannot be unpacked to its size and checksum";

libdeflate_decompressor& decompressor_of_thread() {
  thread_local const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!decompressor) throw std::bad_alloc();
  return *decompressor;
}

}  // namespace

void read_packed(const ZipArchive& archive, const ZipMember& member, std::uint64_t offset, char* into,
                 std::size_t count) {
  if (archive.file().read_at(offset, into, count) != count) archive.refuse_as_corrupt(member, "is truncated");
}

void unpack_at_once(const ZipArchive& archive, const ZipMember& member, char* into) {
  if (member.size == 0) return;
  const std::uint64_t offset = archive.offset_of(member);
  if (member.is_deflated) {
    const auto packed = std::make_unique_for_overwrite<char[]>(member.packed_size);  // NOLINT(*-avoid-c-arrays)
    read_packed(archive, member, offset, packed.get(), member.packed_size);
    if (libdeflate_deflate_decompress(&decompressor_of_thread(), packed.get(), member.packed_size, into, member.size,
                                      nullptr) != LIBDEFLATE_SUCCESS)
      archive.refuse_as_corrupt(member, broken_data);
  } else {
    read_packed(archive, member, offset, into, member.size);
  }
  if (libdeflate_crc32(0, into, member.size) != member.crc) archive.refuse_as_corrupt(member, wrong_checksum);
}

ZipStream::ZipStream(const ZipArchive& archive, const ZipMember& member, std::uint64_t offset_in_archive)
    : archive_(archive), member_(member), offset_(offset_in_archive), zlib_(std::make_unique<z_stream>()) {
  if (inflateInit2(zlib_.get(), -MAX_WBITS) != Z_OK) throw std::bad_alloc();
}

ZipStream::ZipStream(const ZipStream& other)
    : archive_(other.archive_),
      member_(other.member_),
      offset_(other.offset_),
      position_(other.position_),
      packed_position_(other.packed_position_ - other.zlib_->avail_in),
      crc_(other.crc_),
      zlib_(std::make_unique<z_stream>()) {
  if (inflateCopy(zlib_.get(), other.zlib_.get()) != Z_OK) throw std::bad_alloc();
  zlib_->avail_in = 0;
}

ZipStream::~ZipStream() { inflateEnd(zlib_.get()); }

std::size_t ZipStream::inflate_into(char* into, std::size_t count) {
  constexpr std::uint64_t packed_block = 1 << 20;
  constexpr std::size_t most_at_once = 1 << 30;
  std::size_t done = 0;
  while (done < count) {
    if (zlib_->avail_in == 0 && packed_position_ < member_.packed_size) {
      packed_.resize(std::min(packed_block, member_.packed_size - packed_position_));
      read_packed(archive_, member_, offset_ + packed_position_, packed_.data(), packed_.size());
      packed_position_ += packed_.size();
      zlib_->next_in = reinterpret_cast<Bytef*>(packed_.data());
      zlib_->avail_in = packed_.size();
    }
    const std::size_t wanted = std::min(count - done, most_at_once);
    zlib_->next_out = reinterpret_cast<Bytef*>(into + done);
    zlib_->avail_out = wanted;
    const int result = inflate(zlib_.get(), Z_NO_FLUSH);
    done += wanted - zlib_->avail_out;
    if (result == Z_STREAM_END) break;
    if (result == Z_MEM_ERROR) throw std::bad_alloc();
    if (result != Z_OK) archive_.refuse_as_corrupt(member_, broken_data);
  }
  return done;
}

void ZipStream::read(char* into, std::size_t count) {
  if (!member_.is_deflated) {
    read_packed(archive_, member_, offset_ + position_, into, count);
  } else if (inflate_into(into, count) != count) {
    archive_.refuse_as_corrupt(member_, broken_data);
  }
  crc_ = libdeflate_crc32(crc_, into, count);
  position_ += count;
  if (position_ < member_.size) return;
  char surplus = 0;
  if (member_.is_deflated && inflate_into(&surplus, 1) != 0) archive_.refuse_as_corrupt(member_, broken_data);
  if (crc_ != member_.crc) archive_.refuse_as_corrupt(member_, wrong_checksum);
}

}  // namespace datavet
