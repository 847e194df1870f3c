#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/program.hpp"

namespace datavet::ci {

/// A dataset's folder as it was at a commit, with submodules as that commit recorded them. Paths are from that folder.
/// git is kept from fetching anything.
class Commit {
 public:
  enum class Choice : std::uint8_t {
    merge_base,  ///< Where `ref` and HEAD part, so that what others have pushed since does not count.
    named,
  };

  Commit(const std::string& root, const std::string& ref, Choice choice);

  /// The files of the repositories that differ now, and those under the root that git does not track.
  [[nodiscard]] std::set<std::string, std::less<>> changed_files() const;

  /// Whether the file is inside a repository, and the commit does not have it.
  [[nodiscard]] bool lacks(const std::string& path) const;

  struct OldFile {
    Finished blob;
    std::string path;  ///< Where it can be read, as long as this lives.
  };
  /// Nothing if it was not there, or is an LFS object that has not been fetched.
  [[nodiscard]] std::optional<OldFile> file(const std::string& path) const;

  /// What the commit has at a path that differs now.
  struct Earlier {
    enum class Kind : std::uint8_t { nothing, file, link, folder };

    Kind kind = Kind::nothing;
    // The bytes of a file or the target of a link lie in `lfs_object` if that is set, and else in the store.
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    std::string lfs_object;
    /// Git or Git LFS has not fetched its bytes.
    bool is_unfetched = false;
  };
  /// Has each changed file and the folders above it, by their absolute paths. Their bytes are written to `store`.
  [[nodiscard]] std::map<std::string, Earlier, std::less<>> earlier_files(File& store) const;

  /// Empty before a repository's first commit.
  [[nodiscard]] const std::string& id() const { return repositories_.front().commit; }

 private:
  struct Repository {
    std::string top;
    std::string commit;  ///< Empty if there is none to compare with, so that all its files are new.
  };

  /// A file that differs now, with its mode and its object at the commit. Those are empty for a new file.
  struct Difference {
    const Repository* repository = nullptr;
    std::string mode;
    std::string object;
  };

  /// By their absolute paths.
  [[nodiscard]] std::map<std::string, Difference> differences() const;
  [[nodiscard]] std::set<std::string, std::less<>> folders() const;
  /// Adds the submodules of `parent` that hold the dataset or lie in it, and theirs.
  void add_submodules(const Repository& parent);
  /// The innermost one, or null.
  [[nodiscard]] const Repository* repository_of(const std::string& absolute) const;

  std::string root_;
  std::vector<Repository> repositories_;  ///< Each before its submodules.
};

/// The tops of the repository that holds a folder, and of those that it is a submodule of, from the inside out.
std::vector<std::string> repositories_around(const std::string& folder);

}  // namespace datavet::ci
