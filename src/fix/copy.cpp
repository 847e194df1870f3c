#include "fix/copy.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>

#include "fix/files.hpp"
#include "pipeline/batches.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet::fix {
namespace {

/// A write through a hard link would change the original. People edit labels, and Ultralytics overwrites a JPEG that
/// does not end in its end marker.
bool is_safe_to_link(const std::string& path) {
  const std::string extension = extension_of(path);
  if (is_one_of(extension, {"tar", "tgz", "gz", "bz2", "xz", "zst"})) return true;
  if (!has_image_name(path)) return false;
  const File file = File::open(path);
  std::string start(2, '\0');
  std::string end(2, '\0');
  file.read_at(0, start.data(), 2);
  file.read_at(std::max<std::uint64_t>(file.size(), 2) - 2, end.data(), 2);
  return start != "\xff\xd8" || end == "\xff\xd9";
}

}  // namespace

CopyCounts build_copy(const Plan& plan, const Check& check, const std::string& folder, bool only_copies) {
  const FileTree& tree = *check.layout->tree;
  std::atomic<std::uint64_t> linked = 0;
  std::atomic<std::uint64_t> copied = 0;
  std::atomic<bool> can_share = true;
  for_each_in_parallel(tree.files().size(), 4 * check.settings.jobs, [&](std::size_t i) {
    const std::string path(tree.files()[i].path);
    const std::string from = tree.absolute(path);
    const std::string to = join_path(folder, path);
    const bool left_out = plan.removed.contains(path) || plan.removed.contains(std::string(parent_of(path))) ||
                          check.layout->is_derived(path);
    if (left_out || plan.written.contains(path) || !is_file(from)) return;
    make_folders(std::string(parent_of(to)));
    if (can_share && (can_share = copy_file(from, to, true))) {
      ++copied;
    } else if (!only_copies && is_safe_to_link(from) &&
               linkat(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), AT_SYMLINK_FOLLOW) == 0) {
      ++linked;
    } else {
      copied += copy_file(from, to) ? 1 : 0;
    }
  });
  for (const std::string& path : plan.written) move_file(join_path(plan.staged, path), join_path(folder, path));
  return {linked, copied + plan.written.size()};
}

void revise_copy(const Plan& plan, const std::string& folder) {
  for (const std::string& path : plan.removed) remove_file(join_path(folder, path));
  for (auto path = plan.removed_folders.rbegin(); path != plan.removed_folders.rend(); ++path)
    rmdir(join_path(folder, *path).c_str());
  for (const std::string& path : plan.written) {
    if (exists(join_path(folder, path))) remove_file(join_path(folder, path));
    move_file(join_path(plan.staged, path), join_path(folder, path));
  }
}

bool are_alike(const std::string& first, const std::string& second) {
  const FileTree one(first);
  const FileTree other(second);
  return std::ranges::equal(one.files(), other.files(), [&](const FileTree::Entry& a, const FileTree::Entry& b) {
    return a.path == b.path && fingerprint(one.absolute(a.path)) == fingerprint(other.absolute(b.path));
  });
}

}  // namespace datavet::fix
