#include "ci/git.hpp"

#include "ci/lfs.hpp"
#include "util/fail.hpp"
#include "util/interrupt.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet::ci {

Finished Commit::git(const std::vector<std::string>& words) const {
  // A hook is given a GIT_DIR that holds only in the folder where it starts. An empty list of protocols allows none.
  std::vector<std::string> all{
      "env", "-u", "GIT_DIR", "-u", "GIT_INDEX_FILE",      "GIT_ALLOW_PROTOCOL=", "GIT_OPTIONAL_LOCKS=0",
      "git", "-C", root_,     "-c", "core.fsmonitor=false"};
  all.insert(all.end(), words.begin(), words.end());
  Finished finished = run_program(std::move(all));
  throw_if_interrupted();
  return finished;
}

std::string Commit::ask(const std::vector<std::string>& words) const {
  const Finished finished = git(words);
  if (finished.status != 0) fail("--changed-since: git fails in {}: {}", display_path(root_), finished.errors);
  std::string text = finished.text();
  if (text.ends_with('\n')) text.pop_back();
  return text;
}

Commit::Commit(const std::string& root, const std::string& ref) : root_(real_path(root)) {
  top_ = ask({"rev-parse", "--show-toplevel"});
  const Finished base = git({"merge-base", "--end-of-options", ref, "HEAD"});
  if (base.status != 0) {
    fail(
        "--changed-since: git knows no commit {} that shares a history with HEAD. In CI, fetch the history, as with "
        "`fetch-depth: 0`",
        quote(ref));
  }
  id_ = trim(base.text());
}

std::set<std::string, std::less<>> Commit::changed_files() const {
  const std::string names =
      ask({"diff", "--name-only", "--no-renames", "--no-relative", "--no-ext-diff", "-z", id_, "--"}) +
      ask({"ls-files", "--others", "--full-name", "-z"});
  std::set<std::string, std::less<>> files;
  for (const std::string_view name : split(names, '\0')) {
    if (!name.empty()) files.insert(relative_path(root_, normalise_path(join_path(top_, name))));
  }
  return files;
}

std::set<std::string, std::less<>> Commit::folders() const {
  const std::string names = ask({"ls-tree", "-r", "-d", "--name-only", "-z", id_});
  std::set<std::string, std::less<>> folders;
  for (const std::string_view name : split(names, '\0')) {
    if (!name.empty() && !name.ends_with('/')) folders.emplace(name);
  }
  return folders;
}

bool Commit::lacks(const std::string& path) const {
  return path_within(top_, normalise_path(join_path(root_, path))) &&
         git({"cat-file", "-e", id_ + ":./" + path}).status != 0;
}

std::optional<Commit::OldFile> Commit::file(const std::string& path) const {
  OldFile old{git({"cat-file", "blob", id_ + ":./" + path})};
  if (old.blob.status != 0) return std::nullopt;
  old.path = old.blob.output_path();
  if (const auto object = lfs_object_of(old.path)) {
    old.path = join_path(join_path(root_, ask({"rev-parse", "--git-common-dir"})), *object);
    if (!is_file(old.path)) return std::nullopt;
  }
  return old;
}

}  // namespace datavet::ci
