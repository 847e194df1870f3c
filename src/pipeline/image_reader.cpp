#include "pipeline/image_reader.hpp"

#include "util/fail.hpp"
#include "util/text.hpp"

namespace datavet {
namespace {

/// Records an errno value in the image's state if the file is at fault. Any other value throws an Error.
void blame_errno(const Source& source, const std::string& path, int error, ImageFile& image) {
  if (error == ENOENT || error == ENOTDIR || error == ENAMETOOLONG) {
    const auto target = source.read_link(path);
    image.state = target ? FileState::broken_link : FileState::missing;
    if (target) image.detail = *target;
  } else if (error == EACCES || error == EPERM || error == ELOOP) {
    image.state = FileState::unreadable;
    image.detail = describe_errno(error);
  } else {
    fail("cannot read {}: {}", path, describe_errno(error));
  }
}

}  // namespace

FileIdentity look_at_image(const Source& source, const std::string& path, ImageFile& image) {
  const Source::Status status = source.stat(path);
  const std::uint64_t size = status.identity.size;
  if (!status.exists()) {
    blame_errno(source, path, status.error, image);
  } else if (!status.is_file()) {
    image.state = status.is_folder() ? FileState::folder : FileState::special;
  } else if (size > max_image_bytes) {
    image.state = FileState::too_large;
    image.detail = fmt::format("{}, and the limit is {}", byte_size(size), byte_size(max_image_bytes));
  }
  return status.identity;
}

bool read_image(const Source& source, const std::string& path, const FileIdentity& identity, char* into,
                ImageFile& image) {
  const Source::WholeRead read = source.read_whole(path, identity, into);
  if (read.open_error != 0) blame_errno(source, path, read.open_error, image);
  return read.is_complete;
}

}  // namespace datavet
