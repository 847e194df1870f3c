#include "pipeline/image_reader.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <climits>

#include "util/fail.hpp"
#include "util/file.hpp"
#include "util/text.hpp"

namespace datavet {
namespace {

FileIdentity identity_of(const struct stat& status) {
  const auto nanoseconds = [](const timespec& time) {
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000U + time.tv_nsec);
  };
  return {status.st_dev, status.st_ino, static_cast<std::uint64_t>(status.st_size), nanoseconds(status.st_mtim),
          nanoseconds(status.st_ctim)};
}

/// Puts errno down to the file, where it can be its fault.
void blame_errno(const std::string& path, ImageFile& image) {
  if (errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG) {
    std::array<char, PATH_MAX> target{};
    const ssize_t size = readlink(path.c_str(), target.data(), target.size());
    image.state = size > 0 ? FileState::broken_link : FileState::missing;
    if (size > 0) image.detail.assign(target.data(), size);
  } else if (errno == EACCES || errno == EPERM || errno == ELOOP) {
    image.state = FileState::unreadable;
    image.detail = describe_errno(errno);
  } else {
    fail_errno("read", path);
  }
}

}  // namespace

std::optional<FileIdentity> look_at_image(const std::string& path, ImageFile& image) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) {
    blame_errno(path, image);
  } else if (!S_ISREG(status.st_mode)) {
    image.state = S_ISDIR(status.st_mode) ? FileState::folder : FileState::special;
  } else if (static_cast<std::uint64_t>(status.st_size) > max_image_bytes) {
    image.state = FileState::too_large;
    image.detail = fmt::format("{}, and the limit is {}", byte_size(status.st_size), byte_size(max_image_bytes));
  } else {
    return identity_of(status);
  }
  return std::nullopt;
}

bool read_image(const std::string& path, const FileIdentity& identity, char* into, ImageFile& image) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!file) {
    blame_errno(path, image);
    return false;
  }
  const auto count = read_range(file.get(), 0, into, identity.size);
  const int cause = errno;
  struct stat status {};
  if (fstat(file.get(), &status) != 0) fail_errno("read", path);
  // Some network file systems give a file another inode number and change time each time that they are asked.
  const FileIdentity now = identity_of(status);
  if (!S_ISREG(status.st_mode) || now.size != identity.size || now.modified != identity.modified) return false;
  if (!count) fail("cannot read {}: {}", path, describe_errno(cause));
  return count == identity.size;
}

}  // namespace datavet
