#pragma once

#include <optional>
#include <set>

#include "util/program.hpp"

namespace datavet::ci {

/// A dataset's folder as it was at a commit. Paths are from that folder. git is kept from fetching anything.
class Commit {
 public:
  /// The commit is where `ref` and HEAD part, so that what others have pushed since does not count.
  Commit(const std::string& root, const std::string& ref);

  /// The files of the repository that differ now, and those under the root that git does not track.
  [[nodiscard]] std::set<std::string, std::less<>> changed_files() const;
  [[nodiscard]] std::set<std::string, std::less<>> folders() const;

  /// Whether the file is inside the repository, and the commit does not have it.
  [[nodiscard]] bool lacks(const std::string& path) const;

  struct OldFile {
    Finished blob;
    std::string path;  ///< Where it can be read, as long as this lives.
  };
  /// Nothing if it was not there, or is an LFS object that has not been fetched.
  [[nodiscard]] std::optional<OldFile> file(const std::string& path) const;

  [[nodiscard]] const std::string& id() const { return id_; }

 private:
  [[nodiscard]] Finished git(const std::vector<std::string>& words) const;
  /// What git prints, without the final line break. Throws an Error if it fails.
  [[nodiscard]] std::string ask(const std::vector<std::string>& words) const;

  std::string root_;
  std::string top_;
  std::string id_;
};

}  // namespace datavet::ci
