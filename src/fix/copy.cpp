#include "fix/copy.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>

#include "fix/files.hpp"
#include "pipeline/parallel.hpp"
#include "source/folder_source.hpp"
#include "util/fail.hpp"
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

/// Moves a file of the plan into the copy, with the permissions of the file in `root` that it replaces.
void put_in_copy(const Plan& plan, const std::string& path, const std::string& root, const std::string& copy) {
  const std::string old = join_path(root, path);
  const std::optional<Access> access = is_file(old) ? std::optional(access_of(old)) : std::nullopt;
  const std::string to = join_path(copy, path);
  if (exists(to)) remove_file(to);
  move_file(join_path(plan.staged, path), to);
  if (access) give_access(to, *access);
}

}  // namespace

CopyCounts build_copy(const Plan& plan, const Check& check, const std::string& folder, bool only_copies) {
  const FileTree& tree = *check.layout->tree;
  const auto is_left_out = [&](const std::string& path) {
    return plan.removed.contains(path) || plan.removed.contains(std::string(parent_of(path))) ||
           check.layout->is_derived(path);
  };
  std::set<std::string_view> folders{""};
  for (const FileTree::Entry& file : tree.files()) {
    const std::string path(file.path);
    // The name of an object can be anything, and must not lead out of the copy.
    if (normalise_path(path) != path || !path_within("", path))
      fail("--to: {} cannot be the name of a file in a folder; rename it", quote(path));
    if (!folders.contains(parent_of(path)) && !is_left_out(path) && tree.source().is_file(tree.absolute(path)))
      folders.insert(parent_of(file.path));
  }
  copy_folders(tree.root(), folder, folders);

  std::atomic<std::uint64_t> linked = 0;
  std::atomic<std::uint64_t> copied = 0;
  std::atomic<bool> can_share = true;
  for_each_in_parallel(tree.files().size(), 4 * check.settings.jobs, [&](std::size_t i) {
    const std::string path(tree.files()[i].path);
    const std::string from = tree.absolute(path);
    const std::string to = join_path(folder, path);
    if (is_left_out(path) || plan.written.contains(path) || !tree.source().is_file(from)) return;
    if (!is_local(tree.source())) {
      save_as(*tree.open(path), to);
      ++copied;
      return;
    }
    // Try a reflink first. Once that has failed, do not try it for further files.
    const bool is_reflinked = can_share && copy_file(from, to, true);
    if (!is_reflinked) can_share = false;
    if (is_reflinked) {
      ++copied;
    } else if (!only_copies && is_safe_to_link(from) &&
               linkat(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), AT_SYMLINK_FOLLOW) == 0) {
      ++linked;
    } else {
      copy_file(from, to);
      ++copied;
    }
  });
  tree.source().require_unchanged();
  for (const std::string& path : plan.written) put_in_copy(plan, path, tree.root(), folder);
  return {linked, copied + plan.written.size()};
}

void revise_copy(const Plan& plan, const std::string& folder) {
  for (const std::string& path : plan.removed) remove_file(join_path(folder, path));
  for (auto path = plan.removed_folders.rbegin(); path != plan.removed_folders.rend(); ++path)
    rmdir(join_path(folder, *path).c_str());
  for (const std::string& path : plan.written) put_in_copy(plan, path, folder, folder);
}

void require_whole_copy(const Plan& plan, const Layout& layout) {
  for (const RuleCount& rule : plan.summary.rules) {
    if (rule.severity != Severity::error || !is_one_of(rule.rule->id, {"unreadable-folder", "broken-link"})) continue;
    const Finding& first = rule.examples.front();
    fail("--to: the copy would lack {}: {}. {}", quote(first.path), first.what, rule.rule->cure);
  }
  std::string outside = plan.outside_image;
  for (const std::string& path : layout.held.index_files) {
    if (!path_within("", path)) outside = path;
  }
  if (outside.empty()) return;
  fail(
      "--to: the copy would lack {}, which lies outside the dataset's folder. Fix the folder that holds both, or use "
      "--in-place",
      quote(outside));
}

}  // namespace datavet::fix
