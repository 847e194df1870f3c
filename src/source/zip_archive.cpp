#include "source/zip_archive.hpp"

#include <sys/stat.h>
#include <zip.h>

#include <algorithm>
#include <map>

#include "base/fail.hpp"
#include "base/path.hpp"
#include "base/text.hpp"

namespace datavet {
namespace {

constexpr std::size_t longest_name = 4096;
constexpr std::ptrdiff_t most_folders_deep = 64;
/// A zip file may unpack to this many bytes whatever its size, and to more if the ratio is plausible.
constexpr std::uint64_t always_allowed_bytes = std::uint64_t{2} << 30;
constexpr std::uint64_t highest_ratio = 1000;

[[noreturn]] void explain_failure_to_open(const InputFile& file, int code, std::string_view reason) {
  const std::string name = display_path(file.name());
  if (code == ZIP_ER_MEMORY) fail("there is not enough memory for the list of files in {}", name);
  if (code == ZIP_ER_MULTIDISK)
    fail("{} is one part of a split zip file. Unpack the parts, and check the folder", name);
  if (code != ZIP_ER_NOZIP)
    fail("{} is corrupt: its list of files cannot be read ({}). Download it again", name, reason);
  const std::string start = file.bytes_at(0, 64);
  if (start.empty()) fail("{} is empty, as after an incomplete download. Download it again", name);
  if (start.starts_with("PK")) {
    fail("{} is truncated: it ends without its list of files, as after an incomplete download. Download it again",
         name);
  }
  if (start.starts_with("version https://git-lfs"))
    fail("{} is only a Git LFS pointer. Run `git lfs install && git lfs pull`", name);
  if (trim(start).starts_with('<') || trim(start).starts_with('{'))
    fail("{} is not a zip file, but a web page or a server's error message. Download it again", name);
  fail("{} is not a zip file: it starts with {}", name, quote(start.substr(0, 8)));
}

std::string method_name(std::uint16_t method) {
  static const std::map<std::uint16_t, const char*> names{{9, "Deflate64"},  {12, "bzip2"}, {14, "LZMA"},
                                                          {93, "Zstandard"}, {95, "XZ"},    {98, "PPMd"}};
  const auto known = names.find(method);
  return known == names.end() ? fmt::format("method {}", method) : known->second;
}

bool leaves_root(std::string_view name) {
  const bool has_drive = name.size() > 2 && name.substr(1, 2) == ":/";
  return name.starts_with('/') || has_drive || std::ranges::count(split(name, '/'), "..") > 0;
}

ZipMember::Kind kind_of(zip_t* handle, std::uint64_t index, std::string_view name) {
  if (name.ends_with('/')) return ZipMember::Kind::folder;
  std::uint8_t system = 0;
  std::uint32_t attributes = 0;
  zip_file_get_external_attributes(handle, index, 0, &system, &attributes);
  const std::uint32_t mode = system == ZIP_OPSYS_UNIX || system == ZIP_OPSYS_OS_X ? attributes >> 16 : 0;
  return S_ISLNK(mode) ? ZipMember::Kind::link : ZipMember::Kind::file;
}

}  // namespace

/// Gives libzip the bytes that it asks for.
struct ZipArchive::Feed {
  explicit Feed(const InputFile& input) : file(input), size(input.size()) { zip_error_init(&error); }

  static zip_int64_t serve(void* self, void* data, zip_uint64_t length, zip_source_cmd_t command) {
    Feed& feed = *static_cast<Feed*>(self);
    try {
      return feed.answer(data, length, command);
    } catch (...) {
      // An exception must not pass through C.
      feed.failure = std::current_exception();
      zip_error_set(&feed.error, ZIP_ER_READ, EIO);
      return -1;
    }
  }

  zip_int64_t answer(void* data, zip_uint64_t length, zip_source_cmd_t command) {
    switch (command) {
      case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_SEEKABLE;
      case ZIP_SOURCE_ERROR: return zip_error_to_data(&error, data, length);
      case ZIP_SOURCE_TELL: return static_cast<zip_int64_t>(position);
      case ZIP_SOURCE_READ: return read(static_cast<char*>(data), std::min(length, size - position));
      case ZIP_SOURCE_SEEK: {
        const zip_int64_t target = zip_source_seek_compute_offset(position, size, data, length, &error);
        if (target < 0) return -1;
        position = target;
        return 0;
      }
      case ZIP_SOURCE_STAT: {
        auto* status = static_cast<zip_stat_t*>(data);
        zip_stat_init(status);
        status->size = size;
        status->valid = ZIP_STAT_SIZE;
        return sizeof(zip_stat_t);
      }
      default: return 0;
    }
  }

  zip_int64_t read(char* into, std::size_t count) {
    if (count == 0) return 0;
    if (is_offline) {
      if (!end_of_first_request) end_of_first_request = position + count;
      std::fill_n(into, count, '\0');
    } else if (!holds(position, count)) {
      // libzip reads the directory entry by entry, and each read of the file may cost a round trip.
      constexpr std::size_t read_ahead = 4 << 20;
      block_offset = position;
      block = file.bytes_at(position, std::min<std::uint64_t>(std::max(count, read_ahead), size - position));
      count = std::min(count, block.size());
    }
    if (holds(position, count)) block.copy(into, count, position - block_offset);
    position += count;
    return static_cast<zip_int64_t>(count);
  }

  [[nodiscard]] bool holds(std::uint64_t offset, std::size_t count) const {
    return offset >= block_offset && offset + count <= block_offset + block.size();
  }

  const InputFile& file;
  const std::uint64_t size;
  std::uint64_t position = 0;
  std::string block;
  std::uint64_t block_offset = 0;
  /// If so, the file is not read: libzip is given zeros, and the end of its first request is noted.
  bool is_offline = false;
  std::optional<std::uint64_t> end_of_first_request;
  zip_error_t error{};
  std::exception_ptr failure;
};

ZipArchive::ZipArchive(std::unique_ptr<InputFile> file)
    : file_(std::move(file)), feed_(std::make_unique<Feed>(*file_)), handle_(nullptr, zip_discard) {
  // libzip takes an empty file for an empty archive.
  if (feed_->size == 0) explain_failure_to_open(*file_, ZIP_ER_NOZIP, "");
  zip_error_t error{};
  zip_error_init(&error);
  zip_source_t* source = zip_source_function_create(Feed::serve, feed_.get(), &error);
  if (source != nullptr) handle_.reset(zip_open_from_source(source, ZIP_RDONLY, &error));
  if (!handle_) zip_source_free(source);
  const int code = zip_error_code_zip(&error);
  const std::string reason = zip_error_strerror(&error);
  zip_error_fini(&error);
  if (feed_->failure) std::rethrow_exception(feed_->failure);
  if (!handle_) explain_failure_to_open(*file_, code, reason);
  read_members();
  feed_->is_offline = true;
  feed_->block = {};
}

ZipArchive::~ZipArchive() = default;

void ZipArchive::read_members() {
  const std::string zip_name = display_path(file_->name());
  const std::uint64_t limit = std::max(always_allowed_bytes, highest_ratio * feed_->size);
  std::uint64_t total = 0;
  const auto count = static_cast<std::uint64_t>(zip_get_num_entries(handle_.get(), 0));
  members_.reserve(count);
  for (std::uint64_t index = 0; index < count; ++index) {
    zip_stat_t status{};
    // Without the UTF-8 flag, a name is read as UTF-8 if it is valid as such, and otherwise as code page 437.
    if (zip_stat_index(handle_.get(), index, ZIP_FL_ENC_GUESS, &status) != 0)
      fail("{} is corrupt: its list of files cannot be read ({})", zip_name, zip_strerror(handle_.get()));
    const std::string name = with_slashes(status.name);
    // Some programs write an entry for the root.
    if (status.size == 0 && is_one_of(normalise_path(name), {"", "/"})) continue;
    if (leaves_root(name) || normalise_path(name).empty()) {
      fail(
          "{} has the name {}, which leads outside the folder that it is unpacked to. Make the zip file again from "
          "inside the dataset's folder",
          zip_name, quote(status.name));
    }
    if (name.size() > longest_name)
      fail("{} has a name that is past the limit of {} bytes: {}", zip_name, grouped(longest_name), quote(name));
    if (std::ranges::count(name, '/') > most_folders_deep)
      fail("{} has a name that is past the limit of {} folders deep: {}", zip_name, most_folders_deep, quote(name));
    const ZipMember& member = members_.emplace_back(ZipMember{.name = normalise_path(name),
                                                              .kind = kind_of(handle_.get(), index, name),
                                                              .is_deflated = status.comp_method == ZIP_CM_DEFLATE,
                                                              .method = status.comp_method,
                                                              .crc = status.crc,
                                                              .size = status.size,
                                                              .packed_size = status.comp_size,
                                                              .index = index});
    if (member.kind == ZipMember::Kind::folder) continue;
    if (status.encryption_method != ZIP_EM_NONE) {
      fail("{} is encrypted: {} needs a password. Unpack it, and check the folder", zip_name, quote(member.name));
    }

    if (member.size > limit - total) {
      fail(
          "{} is past the limit for a zip file: it unpacks to more than {} and to more than {} times its size. If you "
          "trust it, unpack it and check the folder",
          zip_name, byte_size(always_allowed_bytes), grouped(highest_ratio));
    }
    total += member.size;
    if (member.packed_size > feed_->size || (member.method == ZIP_CM_STORE && member.packed_size != member.size))
      refuse_as_corrupt(member, "has an impossible size");
  }
}

// libzip has no call that returns this offset, but its first read to open a member ends there: release 1.7 reads the
// header's last four bytes, and 1.12 all of it. It is given zeros, so that no thread waits for storage while it holds
// the lock. Whether it then goes on does not matter.
std::optional<std::uint64_t> ZipArchive::end_of_header(const ZipMember& member) const {
  const std::lock_guard lock(mutex_);
  feed_->end_of_first_request.reset();
  if (zip_file_t* opened = zip_fopen_index(handle_.get(), member.index, ZIP_FL_COMPRESSED)) {
    char first = 0;
    zip_fread(opened, &first, 1);
    zip_fclose(opened);
  }
  return feed_->end_of_first_request;
}

std::uint64_t ZipArchive::offset_of(const ZipMember& member) const {
  if (member.packed_size == 0) return 0;
  if (!member.is_deflated && member.method != ZIP_CM_STORE) {
    fail(
        "{} has {} compressed with {}, and datavet reads only stored and deflated files. Unpack it, and check the "
        "folder",
        display_path(file_->name()), quote(member.name), method_name(member.method));
  }
  // The header ends with the lengths of the name and of the extra field, which lie between it and the packed bytes.
  constexpr std::size_t header_size = 30;
  const std::uint64_t end = end_of_header(member).value_or(0);
  const std::string header = end >= header_size ? file_->bytes_at(end - header_size, header_size) : "";
  if (header.size() < header_size || !header.starts_with("PK\3\4"))
    refuse_as_corrupt(member, "is not where the list of files says");
  const auto length_at = [&](std::size_t at) {
    return static_cast<std::uint8_t>(header[at]) + 256U * static_cast<std::uint8_t>(header[at + 1]);
  };
  return end + length_at(header_size - 4) + length_at(header_size - 2);
}

void ZipArchive::refuse_as_corrupt(const ZipMember& member, std::string_view fault) const {
  fail("{} is corrupt: {} {}. Download the zip file again, or make it again", display_path(file_->name()),
       quote(member.name), fault);
}

}  // namespace datavet
