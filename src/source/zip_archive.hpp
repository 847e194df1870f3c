#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/file.hpp"

struct zip;

namespace datavet {

struct ZipMember {
  enum class Kind : std::uint8_t { file, folder, link };

  std::string name;  ///< In UTF-8, with forward slashes, normalised, and never outside the zip.
  Kind kind = Kind::file;
  bool is_deflated = false;
  std::uint16_t method = 0;  ///< Of compression, as the format numbers them.
  std::uint32_t crc = 0;
  std::uint64_t size = 0;
  std::uint64_t packed_size = 0;
  std::uint64_t index = 0;
};

/// The central directory of a zip file, as libzip reads it. An open archive of libzip serves only one thread, so it
/// just says where each member lies, and the members are unpacked apart from it. Any number of threads may use this.
class ZipArchive {
 public:
  /// Throws an Error if the file is no whole zip file, or has a member that datavet cannot or will not read.
  explicit ZipArchive(std::unique_ptr<InputFile> file);
  ZipArchive(const ZipArchive&) = delete;
  ZipArchive& operator=(const ZipArchive&) = delete;
  ~ZipArchive();

  [[nodiscard]] const InputFile& file() const { return *file_; }
  /// In the order of the directory.
  [[nodiscard]] const std::vector<ZipMember>& members() const { return members_; }
  /// Where the packed bytes of a member start in the file. Throws an Error if datavet cannot unpack them.
  [[nodiscard]] std::uint64_t offset_of(const ZipMember& member) const;

  /// Throws an Error that says that the zip file is corrupt, since the member has this fault.
  [[noreturn]] void refuse_as_corrupt(const ZipMember& member, std::string_view fault) const;

 private:
  struct Feed;

  void read_members();
  [[nodiscard]] std::optional<std::uint64_t> end_of_header(const ZipMember& member) const;

  std::unique_ptr<InputFile> file_;
  std::unique_ptr<Feed> feed_;
  std::unique_ptr<zip, void (*)(zip*)> handle_;
  mutable std::mutex mutex_;  ///< For the feed and the handle.
  std::vector<ZipMember> members_;
};

}  // namespace datavet
