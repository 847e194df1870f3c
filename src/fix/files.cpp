#include "fix/files.hpp"

#include <fcntl.h>
#include <linux/fs.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "util/fail.hpp"
#include "util/hash.hpp"
#include "util/interrupt.hpp"
#include "util/path.hpp"
#include "util/wire.hpp"

namespace datavet::fix {
namespace {

struct stat status_of(const std::string& path) {
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0) fail_errno("read", path);
  return status;
}

template <class Take>
void for_each_block(const File& file, Take take) {
  std::string block(std::clamp<std::uint64_t>(file.size(), 4096, 1 << 20), '\0');
  for (std::uint64_t offset = 0, count = 0; (count = file.read_at(offset, block.data(), block.size())) > 0;
       offset += count) {
    throw_if_interrupted();
    take(std::string_view(block).substr(0, count));
  }
}

std::string leftover_of(const std::string& destination) { return join_path(parent_of(destination), ".datavet-moving"); }

}  // namespace

bool exists(const std::string& path) {
  struct stat status {};
  if (lstat(path.c_str(), &status) == 0) return true;
  if (errno != ENOENT && errno != ENOTDIR) fail_errno("read", path);
  return false;
}

std::string fingerprint(const std::string& path) {
  const mode_t type = status_of(path).st_mode & S_IFMT;
  Digest digest = digest_of(type == S_IFLNK ? std::filesystem::read_symlink(path).string() : "");
  // Journals keep these, so the size of the blocks and the way that they are chained are part of their format.
  if (type == S_IFREG)
    for_each_block(File::open(path), [&](std::string_view block) {
      digest = digest_of(wire::encode(digest) + wire::encode(digest_of(block)));
    });
  return fmt::format("{:o}-{:016x}{:016x}", type >> 12, digest.high, digest.low);
}

bool copy_file(const std::string& from, const std::string& to, bool only_shared) {
  const File source = File::open(from);
  File copy = File::create(to);
  const bool shared = ioctl(copy.descriptor(), FICLONE, source.descriptor()) == 0;
  if (!shared && only_shared) {
    remove_file(to);
    return false;
  }
  if (!shared) for_each_block(source, [&](std::string_view block) { copy.write(block); });
  // Not every file system keeps these, and the bytes are what matters.
  if (struct stat status{}; fstat(source.descriptor(), &status) == 0) {
    fchmod(copy.descriptor(), status.st_mode & 0777);
    futimens(copy.descriptor(), std::array{status.st_atim, status.st_mtim}.data());
  }
  copy.close();
  return true;
}

void move_file(const std::string& from, const std::string& to) {
  make_folders(std::string(parent_of(to)));
  if (exists(to)) fail("cannot move {} to {}: something is there already", from, to);
  if (rename(from.c_str(), to.c_str()) == 0) return;
  if (errno != EXDEV) fail_errno("move", from + " to " + to);

  const std::string temporary = leftover_of(to);
  remove_leftover(to);
  const mode_t mode = status_of(from).st_mode;
  if (S_ISREG(mode)) {
    copy_file(from, temporary);
    if (fsync(File::open(temporary).descriptor()) != 0) fail_errno("write", to);
  } else if ((S_ISLNK(mode) ? symlink(std::filesystem::read_symlink(from).c_str(), temporary.c_str())
                            : mknod(temporary.c_str(), mode, 0)) != 0) {
    fail_errno("write", to);
  }
  if (rename(temporary.c_str(), to.c_str()) != 0) fail_errno("write", to);
  fsync(Descriptor(open(std::string(parent_of(to)).c_str(), O_RDONLY | O_CLOEXEC)).get());
  remove_file(from);
}

void remove_leftover(const std::string& destination) {
  if (exists(leftover_of(destination))) remove_file(leftover_of(destination));
}

void remove_file(const std::string& path) {
  if (unlink(path.c_str()) != 0) fail_errno("remove", path);
}

void remove_tree(const std::string& folder) {
  std::error_code ignored;
  std::filesystem::remove_all(folder, ignored);
}

void sync_files(const std::string& folder) {
  const Descriptor opened(open(folder.c_str(), O_RDONLY | O_CLOEXEC));
  if (!opened || syncfs(opened.get()) != 0) fail_errno("write to", folder);
}

Descriptor lock_folder(const std::string& folder) {
  Descriptor lock(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!lock) fail_errno("open", folder);
  if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    fail("another datavet is changing {}; wait for it to end", display_path(folder));
  }
  return lock;
}

}  // namespace datavet::fix
