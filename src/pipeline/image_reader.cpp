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

FileIdentity look_at_image(const std::string& path, ImageFile& image) {
  const auto identity = identify(path);
  if (!identity) {
    blame_errno(path, image);
  } else if (identity->type != S_IFREG) {
    image.state = identity->type == S_IFDIR ? FileState::folder : FileState::special;
  } else if (identity->size > max_image_bytes) {
    image.state = FileState::too_large;
    image.detail = fmt::format("{}, and the limit is {}", byte_size(identity->size), byte_size(max_image_bytes));
  }
  return identity.value_or(FileIdentity{});
}

bool read_image(const std::string& path, const FileIdentity& identity, char* into, ImageFile& image) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!file) {
    blame_errno(path, image);
    return false;
  }
  const auto count = read_range(file.get(), 0, into, identity.size);
  const int cause = errno;
  const auto now = identify(file.get());
  if (!now) fail_errno("read", path);
  // Some file systems make up another inode number and change time each time that they are asked.
  if (now->type != S_IFREG || now->size != identity.size || now->modified != identity.modified) return false;
  if (!count) fail("cannot read {}: {}", path, describe_errno(cause));
  return count == identity.size;
}

}  // namespace datavet
