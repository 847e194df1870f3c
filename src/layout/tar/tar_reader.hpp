#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "util/file.hpp"

struct archive;
struct archive_entry;

namespace datavet::tar {

struct Member {
  std::string name;
  std::uint64_t size = 0;
  bool is_regular = false;
  bool is_link = false;
  archive_entry* header = nullptr;  ///< Valid until the next member.
};

/// Streams the members of a tar file, compressed or not. Tar readers stop in silence at a cut or at an end marker, so
/// this one looks at each block where a header should be, and reads on past a marker that more members follow,
/// and past a damaged header.
class TarReader {
 public:
  explicit TarReader(std::unique_ptr<InputFile> file);
  TarReader(const TarReader&) = delete;
  TarReader& operator=(const TarReader&) = delete;
  ~TarReader();

  std::optional<Member> next();
  /// The current member's content; nothing if the archive is cut or damaged within it.
  std::optional<std::string> read();

  /// What is wrong with the archive so far, as a clause; empty if nothing is.
  [[nodiscard]] const std::string& fault() const { return fault_; }
  /// Of the file as it is on disk.
  [[nodiscard]] std::uint64_t bytes_read() const { return offset_; }
  /// How much of the file on disk has been passed over, or was out of reach. Complete after the last member.
  [[nodiscard]] std::uint64_t unreadable_bytes() const;
  /// libarchive's code for the compression.
  [[nodiscard]] int filter() const;
  [[nodiscard]] bool is_zstd() const;

 private:
  using Archive = std::unique_ptr<archive, int (*)(archive*)>;

  void limit_expansion(std::uint64_t unpacked_bytes);
  /// Makes that many unpacked bytes available, or as many as there are.
  std::size_t fill(std::size_t size);
  std::string_view take_for_parser();
  /// Passes over blocks of zeros. Returns whether a header follows.
  bool seek_header();
  /// Has the parser read a header. Returns null if it is damaged.
  archive_entry* read_header();
  /// Passes over blocks until one is a sound header. Returns whether one was.
  bool skip_damage();
  void note_fault(const std::string& fault);
  void stop(const std::string& fault);
  bool finish_member();

  std::unique_ptr<InputFile> file_;
  std::uint64_t offset_ = 0;
  std::string packed_;
  std::exception_ptr fatal_;  ///< Ends the run. It waits here, since it cannot be thrown through libarchive.
  Archive unpacker_;
  std::string unpacked_;
  std::size_t used_ = 0;
  bool unpacker_failed_ = false;
  Archive parser_;
  std::uint64_t content_left_ = 0;  ///< Of the current member, with its padding.
  std::uint64_t member_size_ = 0;
  std::uint64_t sparse_bytes_ = 0;
  std::uint64_t unpacked_bytes_ = 0;
  std::uint64_t skipped_bytes_ = 0;  ///< Of the unpacked ones.
  std::string last_name_;
  std::string fault_;
  bool ended_ = false;
};

/// `TarReader::unreadable_bytes` for a whole file, which it reads to find out.
std::uint64_t unreadable_bytes(std::unique_ptr<InputFile> file);

}  // namespace datavet::tar
