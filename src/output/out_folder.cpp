#include "output/out_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "base/fail.hpp"
#include "base/machine.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "model/result_names.hpp"
#include "model/splits.hpp"

namespace datavet {
namespace {

constexpr std::string_view default_name = "datavet-out";
constexpr std::string_view summary_name = "summary.json";

bool overlaps(const std::string& out, const std::string& dataset) {
  const std::string real_dataset = real_path(dataset);
  const std::string clean = real_path(join_path(out, "clean"));
  return path_within(real_dataset, real_path(out)) || path_within(real_dataset, clean) ||
         path_within(clean, real_dataset);
}

void move_file(const std::string& from, const std::string& to) {
  if (rename(from.c_str(), to.c_str()) == 0) return;
  make_folders(std::string(parent_of(to)));
  if (rename(from.c_str(), to.c_str()) != 0) fail_errno("write", to);
}

bool is_link(const std::string& path) {
  struct stat status {};
  return lstat(path.c_str(), &status) == 0 && S_ISLNK(status.st_mode);
}

void refuse_link(const std::string& path) {
  if (!is_link(path)) return;
  fail("{} is a link, and datavet writes through none that you have not named. Remove it, or choose a place with --out",
       display_path(path));
}

/// Throws an Error if a folder that holds one of the files is a link, which would lead out of the results.
void refuse_linked_folders(const std::string& top, const std::set<std::string>& names) {
  std::set<std::string_view> folders;
  for (const std::string& name : names) {
    for (auto folder = parent_of(name); !folder.empty() && folders.insert(folder).second; folder = parent_of(folder))
      refuse_link(join_path(top, folder));
  }
}

/// Gives `path` the mode of `model` without some rights. A file system that keeps no modes refuses, which is ignored.
void set_mode_without(const std::string& path, const std::string& model, mode_t rights) {
  if (struct stat status{}; stat(model.c_str(), &status) == 0) chmod(path.c_str(), status.st_mode & 07777 & ~rights);
}

/// Keeps the default folder out of the user's commits. A .gitignore that is there stays as it is.
void hide_from_git(const std::string& folder) {
  const std::string path = join_path(folder, ".gitignore");
  const bool is_default = name_of(folder) == default_name || name_of(parent_of(folder)) == default_name;
  if (struct stat status{}; is_default && lstat(path.c_str(), &status) != 0) write_new_file(path, "*\n");
}

/// Removes a file, and the folders between it and `top` that this leaves empty.
void remove_file(const std::string& top, std::string_view name) {
  const std::string path = join_path(top, name);
  if (unlink(path.c_str()) != 0 && errno != ENOENT) fail_errno("replace", path);
  for (std::string_view folder = parent_of(name); !folder.empty(); folder = parent_of(folder)) {
    if (rmdir(join_path(top, folder).c_str()) != 0) break;
  }
}

}  // namespace

std::string enclosing_dataset(const std::string& root) {
  std::string_view folder = root;
  if (is_one_of(name_of(folder), {"images", "labels"}) && is_split_name(name_of(parent_of(folder))))
    folder = parent_of(folder);
  if (!is_split_name(name_of(folder)) || parent_of(folder) == "/") return root;
  folder = parent_of(folder);
  return std::string(name_of(folder) == "images" && parent_of(folder) != "/" ? parent_of(folder) : folder);
}

std::string choose_out_folder(const std::string& requested, const std::string& root) {
  if (!requested.empty()) {
    if (!overlaps(requested, root)) return requested;
    fail("--out: {} and the dataset overlap, and loaders would read the results as data; choose a folder outside {}",
         display_path(requested), root);
  }
  const std::string whole = enclosing_dataset(root);
  std::string here = absolute_path(default_name);
  if (!path_within(real_path(whole), real_path("."))) {
    refuse_link(here);
    if (!overlaps(here, whole) && access((is_folder(here) ? here : absolute_path(".")).c_str(), W_OK) == 0) return here;
  }
  std::string state = join_path(xdg_folder("XDG_STATE_HOME", ".local/state"),
                                fmt::format("{}-{:08x}", name_of(root).substr(0, 100), hash64(real_path(root)) >> 32));
  if (overlaps(state, root)) fail("the default folders for results are inside the dataset; choose another with --out");
  return state;
}

std::string out_subfolder(const std::string& folder, std::string_view name) {
  std::string subfolder = join_path(folder, name);
  refuse_link(subfolder);
  return subfolder;
}

OutFolder::OutFolder(std::string path)
    : path_(std::move(path)), staging_(join_path(path_, staging_name)), made_folder_(!is_folder(path_)) {
  make_folders(path_);
  lock_ = Descriptor(open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!lock_) fail_errno("open", path_);
  // Where the file system has no locks, the run goes on without one.
  if (flock(lock_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    fail("another datavet is writing to {}; give this one another --out", display_path(path_));
  }
  if (const std::string ledger = join_path(path_, ledger_name); is_file(ledger)) {
    const std::string names = read_file(ledger, SIZE_MAX);
    for (const std::string_view name : split(names, '\0')) {
      const bool ours = normalise_path(name) == name && is_result_name(name.substr(0, name.find('/')));
      if (ours) ledger_.emplace(name);
    }
  }
  for (const std::string_view name : result_names) refuse_if_foreign(std::string(name));
  refuse_linked_folders(path_, ledger_);
  std::error_code ignored;
  std::filesystem::remove_all(staging_, ignored);
  make_folders(staging_);
  set_mode_without(staging_, staging_, S_IRWXG | S_IRWXO);
  if (struct stat status{}; stat(staging_.c_str(), &status) == 0) group_ = status.st_gid;
  // Whoever can reach the results can pass through these.
  const std::string real = real_path(path_);
  for (std::string_view folder = real; folder != "/"; folder = parent_of(folder)) folders_seen_.emplace(folder);
}

void OutFolder::keep_as_private_as(const std::string& path) {
  // Who may read a bucket is not known here.
  if (is_s3_url(path)) withheld_rights_ = S_IRWXG | S_IRWXO;
  if (withheld_rights_ == (S_IRWXG | S_IRWXO)) return;
  const std::string real = real_path(path);
  for (std::string_view at = real; at != "/" && !folders_seen_.contains(at); at = parent_of(at)) {
    struct stat status {};
    // A member of a zip file has the mode of that file.
    if (stat(std::string(at).c_str(), &status) != 0) continue;
    if (S_ISDIR(status.st_mode)) folders_seen_.emplace(at);
    const mode_t needed = S_ISDIR(status.st_mode) ? S_IXOTH : S_IROTH;
    const bool others_may = (status.st_mode & needed) != 0;
    const bool group_may = status.st_gid == group_ ? (status.st_mode & (needed << 3)) != 0 : others_may;
    if (!others_may) withheld_rights_ |= S_IRWXO;
    if (!group_may) withheld_rights_ |= S_IRWXG;
  }
}

void OutFolder::publish(const std::string& name) const {
  const std::string staged = join_path(staging_, name);
  if (withheld_rights_ != 0) set_mode_without(staged, staged, withheld_rights_);
  move_file(staged, join_path(path_, name));
}

OutFolder::~OutFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(staging_, ignored);
  if (made_folder_) rmdir(path_.c_str());
}

void OutFolder::refuse_if_foreign(const std::string& name) const {
  const std::string path = join_path(path_, name);
  struct stat status {};
  if (ledger_.contains(name) || lstat(path.c_str(), &status) != 0) return;
  fail("{} already exists, and datavet did not write it; move it, or choose another --out", display_path(path));
}

void OutFolder::write_ledger(const std::set<std::string>& names) const {
  std::string text;
  for (const std::string& name : names) text += name + '\0';
  write_new_file(join_path(staging_, ledger_name), text);
  publish(std::string(ledger_name));
}

void OutFolder::commit() {
  const std::string summary(summary_name);
  std::set<std::string> staged;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(staging_)) {
    if (!entry.is_directory()) staged.insert(entry.path().string().substr(staging_.size() + 1));
  }
  refuse_linked_folders(path_, staged);
  for (const std::string& name : staged) refuse_if_foreign(name);

  if (ledger_.empty()) hide_from_git(path_);

  // First list both runs' files in the ledger. If this process is killed, the next run can still replace them all.
  ledger_.insert(staged.begin(), staged.end());
  write_ledger(ledger_);
  remove_file(path_, summary);
  for (const std::string& name : ledger_) {
    if (!staged.contains(name)) remove_file(path_, name);
  }
  if (std::ranges::any_of(staged, [](const std::string& name) { return name.starts_with("clean/"); })) {
    make_folders(join_path(path_, "clean"));
    set_mode_without(join_path(path_, "clean"), join_path(staging_, "clean"), withheld_rights_);
  }
  for (const std::string& name : staged) {
    if (name != summary) publish(name);
  }
  if (ledger_.size() > staged.size()) write_ledger(staged);
  if (staged.contains(summary)) publish(summary);
  ledger_ = std::move(staged);
}

}  // namespace datavet
