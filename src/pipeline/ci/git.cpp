#include "pipeline/ci/git.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "base/fail.hpp"
#include "base/interrupt.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "pipeline/ci/lfs.hpp"

namespace datavet::ci {
namespace {

std::vector<std::string> git_command(const std::string& folder, const std::vector<std::string>& words) {
  // Unset the variables that git gives to a hook, which are valid only in the hook's own folder. The empty list of
  // protocols keeps git from fetching.
  std::vector<std::string> all{"env", "-uGIT_DIR", "-uGIT_WORK_TREE", "-uGIT_INDEX_FILE"};
  all.insert(all.end(), {"GIT_ALLOW_PROTOCOL=", "GIT_OPTIONAL_LOCKS=0"});
  all.insert(all.end(), {"git", "-C", folder, "-c", "core.fsmonitor=false"});
  all.insert(all.end(), words.begin(), words.end());
  return all;
}

Finished git(const std::string& folder, const std::vector<std::string>& words) {
  Finished finished = run_program(git_command(folder, words));
  throw_if_interrupted();
  return finished;
}

/// What git prints, without the final line break. Throws an Error if it fails.
std::string ask(const std::string& folder, const std::vector<std::string>& words) {
  const Finished finished = git(folder, words);
  if (finished.status != 0) fail("git fails in {}: {}", display_path(folder), finished.errors);
  std::string text = finished.text();
  if (text.ends_with('\n')) text.pop_back();
  return text;
}

/// Empty if git fails.
std::string answer_if_any(const std::string& folder, const std::vector<std::string>& words) {
  const Finished finished = git(folder, words);
  return finished.status == 0 ? std::string(trim(finished.text())) : "";
}

bool is_top(std::string_view folder) { return access(join_path(folder, ".git").c_str(), F_OK) == 0; }

/// Empty if no repository holds the folder.
std::string top_of(std::string_view folder) {
  while (folder.size() > 1 && !is_top(folder)) folder = parent_of(folder);
  return folder.size() > 1 ? std::string(folder) : "";
}

/// Reads .gitmodules instead of running git, which a CI job may not have, or may not be allowed to run there.
bool has_submodule(const std::string& top, const std::string& inner) {
  const std::string file = join_path(top, ".gitmodules");
  if (!is_file(file) || access(file.c_str(), R_OK) != 0) return false;
  const std::string text = read_file(file, 16 << 20);
  const std::string path = relative_path(top, inner);
  return std::ranges::any_of(split_lines(text), [&](std::string_view line) {
    const std::size_t equals = line.find('=');
    return equals != std::string_view::npos && trim(line.substr(0, equals)) == "path" &&
           is_one_of(trim(line.substr(equals + 1)), {path, '"' + path + '"'});
  });
}

/// The paths in git's output, which start from `top`, as absolute ones.
std::vector<std::string> paths_in(const std::string& top, const std::string& names) {
  std::vector<std::string> paths;
  for (const std::string_view name : split(names, '\0')) {
    if (!name.empty()) paths.push_back(normalise_path(join_path(top, name)));
  }
  return paths;
}

std::string lfs_folder_of(const std::string& top) {
  return join_path(top, ask(top, {"rev-parse", "--git-common-dir"}));
}

/// Has git append the objects to `store`, and notes where each is.
void copy_objects(const std::string& top, const std::vector<std::pair<std::string, Commit::Earlier*>>& objects,
                  File& store) {
  constexpr std::size_t longest_header = 128;
  if (objects.empty()) return;
  const Descriptor requests(memfd_create("objects", MFD_CLOEXEC));
  std::string names;
  for (const auto& [object, earlier] : objects) names += object + "\n";
  if (!requests || pwrite(requests.get(), names.data(), names.size(), 0) != std::ssize(names))
    fail_errno("start", "git");
  std::uint64_t offset = store.size();
  const Command command{.words = git_command(top, {"cat-file", "--batch"}),
                        .descriptors = {{requests.get(), STDIN_FILENO}, {store.descriptor(), STDOUT_FILENO}}};
  const int status = Subprocess(command).wait();
  throw_if_interrupted();
  if (status != 0) fail("git cannot give the earlier files in {}. A partial clone may lack them", display_path(top));

  const std::string lfs_folder = lfs_folder_of(top);
  for (const auto& [object, earlier] : objects) {
    // Each object comes as "ID blob SIZE", a line break, its bytes and a line break, or as "ID missing".
    std::string header = store.bytes_at(offset, longest_header);
    header.resize(std::min(header.find('\n'), header.size()));
    offset += header.size() + 1;
    const auto size = parse_integer(header.substr(header.rfind(' ') + 1));
    if (!size) {
      *earlier = {.is_unfetched = true};
      continue;
    }
    earlier->offset = offset;
    earlier->size = *size;
    offset += earlier->size + 1;
    const auto pointed =
        lfs_object_named_in(store.bytes_at(earlier->offset, std::min(earlier->size, largest_lfs_pointer)));
    if (!pointed) continue;
    earlier->is_unfetched = !is_file(join_path(lfs_folder, *pointed));
    if (!earlier->is_unfetched) earlier->lfs_object = join_path(lfs_folder, *pointed);
  }
}

/// The repositories in which to look up a ref such as origin/main, in order. The repository of the current folder comes
/// first. If the current folder is in none of them, the outermost one does.
std::vector<std::string> repositories_to_ask(const std::string& root) {
  const std::string innermost = ask(root, {"rev-parse", "--show-toplevel"});
  std::vector<std::string> tops = repositories_around(innermost);
  if (tops.empty()) tops.push_back(innermost);
  std::ranges::reverse(tops);
  const auto current = std::ranges::find(tops, top_of(real_path(".")));
  if (current != tops.end()) std::rotate(tops.begin(), current, tops.end());
  return tops;
}

}  // namespace

std::vector<std::string> repositories_around(const std::string& folder) {
  std::vector<std::string> tops;
  for (std::string top = top_of(folder); !top.empty(); top = top_of(parent_of(top))) {
    if (!tops.empty() && !has_submodule(top, tops.back())) break;
    tops.push_back(top);
  }
  return tops;
}

Commit::Commit(const std::string& root, const std::string& ref, Choice choice) : root_(real_path(root)) {
  for (const std::string& top : repositories_to_ask(root_)) {
    const Repository repository{
        top, choice == Choice::named
                 ? answer_if_any(top, {"rev-parse", "--verify", "--end-of-options", ref + "^{commit}"})
                 : answer_if_any(top, {"merge-base", "--end-of-options", ref, "HEAD"})};
    // Before the first commit, HEAD names a branch that does not exist yet.
    if (repository.commit.empty() && (ref != "HEAD" || git(top, {"symbolic-ref", "-q", "HEAD"}).status != 0)) continue;
    repositories_.push_back(repository);
    add_submodules(repository);
    return;
  }
  if (choice == Choice::named) fail("{} is no dataset, no folder of results, and no commit that git knows", quote(ref));
  fail(
      "--changed-since: git knows no commit {} that shares a history with HEAD. In CI, fetch the history, as with "
      "`fetch-depth: 0`",
      quote(ref));
}

void Commit::add_submodules(const Repository& parent) {
  const std::string entries = ask(parent.top, {"ls-files", "--stage", "-z"});
  for (const std::string_view entry : split(entries, '\0')) {
    if (!entry.starts_with("160000 ")) continue;
    const std::string name(entry.substr(entry.find('\t') + 1));
    Repository inner{join_path(parent.top, name)};
    if (!is_top(inner.top) || (!path_within(inner.top, root_) && !path_within(root_, inner.top))) continue;
    if (!parent.commit.empty())
      inner.commit = answer_if_any(parent.top, {"rev-parse", "--verify", parent.commit + ":" + name});
    // A shallow clone does not have the old commit.
    if (!inner.commit.empty() && answer_if_any(inner.top, {"cat-file", "-t", inner.commit}) != "commit")
      inner.commit.clear();
    repositories_.push_back(inner);
    add_submodules(inner);
  }
}

const Commit::Repository* Commit::repository_of(const std::string& absolute) const {
  const Repository* innermost = nullptr;
  for (const Repository& repository : repositories_) {
    if (path_within(repository.top, absolute)) innermost = &repository;
  }
  return innermost;
}

std::map<std::string, Commit::Difference> Commit::differences() const {
  const Repository* holder = repository_of(root_);
  std::map<std::string, Difference> found;
  for (const Repository& repository : repositories_) {
    const auto& [top, commit] = repository;
    std::string new_files = commit.empty() ? ask(top, {"ls-files", "-z"}) : "";
    const std::string raw = commit.empty()
                                ? ""
                                : ask(top, {"diff", "--raw", "--no-abbrev", "--no-renames", "--no-relative",
                                            "--no-ext-diff", "--ignore-submodules=none", "-z", commit, "--"});
    // Each file has the field ":OLD-MODE NEW-MODE OLD-ID NEW-ID STATUS", and then its name.
    const auto fields = split(raw, '\0');
    for (std::size_t i = 0; i + 1 < fields.size(); i += 2) {
      const auto words = split(fields[i].substr(1), ' ');
      found[normalise_path(join_path(top, fields[i + 1]))] = {&repository, std::string(words.at(0)),
                                                              std::string(words.at(2))};
    }
    if (path_within(root_, top) || holder == &repository)
      new_files += ask(path_within(root_, top) ? top : root_, {"ls-files", "--others", "--full-name", "-z"});
    for (std::string& path : paths_in(top, new_files)) found.try_emplace(std::move(path));
  }
  // git lists a changed submodule as one path. Remove it, since its changed files are listed themselves.
  for (const Repository& repository : repositories_) found.erase(repository.top);
  return found;
}

std::set<std::string, std::less<>> Commit::changed_files() const {
  std::set<std::string, std::less<>> files;
  for (const auto& [path, difference] : differences()) files.insert(relative_path(root_, path));
  return files;
}

std::set<std::string, std::less<>> Commit::folders() const {
  std::set<std::string, std::less<>> folders;
  for (const auto& [top, commit] : repositories_) {
    if (commit.empty()) continue;
    folders.insert(top);
    for (std::string& path : paths_in(top, ask(top, {"ls-tree", "-r", "-d", "--name-only", "-z", commit})))
      folders.insert(std::move(path));
  }
  return folders;
}

std::map<std::string, Commit::Earlier, std::less<>> Commit::earlier_files(File& store) const {
  std::map<std::string, Earlier, std::less<>> files;
  std::map<const Repository*, std::vector<std::pair<std::string, Earlier*>>> objects;
  const auto changed = differences();
  for (const auto& [path, difference] : changed) {
    Earlier& earlier = files[path];
    if (difference.mode.starts_with("100")) earlier.kind = Earlier::Kind::file;
    if (difference.mode == "120000") earlier.kind = Earlier::Kind::link;
    // This is a submodule that is not checked out.
    earlier.is_unfetched = difference.mode == "160000";
    if (earlier.kind != Earlier::Kind::nothing)
      objects[difference.repository].emplace_back(difference.object, &earlier);
  }
  for (const auto& [repository, wanted] : objects) copy_objects(repository->top, wanted, store);

  const auto old_folders = folders();
  const std::string& outermost = repositories_.front().top;
  for (const auto& [path, difference] : changed) {
    for (std::string_view folder = parent_of(path); folder.size() >= outermost.size(); folder = parent_of(folder)) {
      Earlier& earlier = files[std::string(folder)];
      if (old_folders.contains(folder)) earlier.kind = Earlier::Kind::folder;
    }
  }
  return files;
}

bool Commit::lacks(const std::string& path) const {
  const std::string absolute = normalise_path(join_path(root_, path));
  const Repository* repository = repository_of(absolute);
  if (repository == nullptr) return false;
  const auto& [top, commit] = *repository;
  return commit.empty() || git(top, {"cat-file", "-e", commit + ":" + relative_path(top, absolute)}).status != 0;
}

std::optional<Commit::OldFile> Commit::file(const std::string& path) const {
  const std::string absolute = normalise_path(join_path(root_, path));
  const Repository* repository = repository_of(absolute);
  if (repository == nullptr || repository->commit.empty()) return std::nullopt;
  const auto& [top, commit] = *repository;
  OldFile old{git(top, {"cat-file", "blob", commit + ":" + relative_path(top, absolute)})};
  if (old.blob.status != 0) return std::nullopt;
  old.path = old.blob.output_path();
  if (const auto object = lfs_object_of(old.path)) {
    old.path = join_path(lfs_folder_of(top), *object);
    if (!is_file(old.path)) return std::nullopt;
  }
  return old;
}

}  // namespace datavet::ci
