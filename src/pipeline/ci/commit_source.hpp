#pragma once

#include <mutex>
#include <unordered_map>

#include "pipeline/ci/git.hpp"
#include "source/source.hpp"

namespace datavet::ci {

/// This machine's files as they were at a commit. Only those that differ come from git. The others are read where they
/// are, so the cache knows them, and an LFS object that has not been fetched is the same pointer in both versions.
class CommitSource : public Source {
 public:
  /// The earlier bytes are kept in a temporary file in `folder`.
  CommitSource(const Commit& commit, const std::string& folder);

  [[nodiscard]] int list(const std::string& folder, NameFilter may_link_to_folder,
                         const EntryCallback& on_entry) const override;
  [[nodiscard]] Status stat(const std::string& path) const override;
  [[nodiscard]] std::unique_ptr<InputFile> open(const std::string& path) const override;
  [[nodiscard]] WholeRead read_whole(const std::string& path, const FileIdentity& expected, char* into) const override;
  [[nodiscard]] bool may_read(const std::string& path) const override;
  [[nodiscard]] bool vouches_for_content(const FileIdentity& identity, const std::string& path) const override;
  [[nodiscard]] std::optional<std::string> read_link(const std::string& path) const override;
  [[nodiscard]] std::string real_path(std::string_view path) const override;
  [[nodiscard]] std::optional<FolderId> folder_id(const std::string& path) const override;

  /// Whether a file in the folder differs, other than hidden files and pages of Markdown.
  [[nodiscard]] bool has_other_data_in(const std::string& folder) const;
  /// The changed files in the folder, other than images, whose earlier bytes have not been fetched.
  [[nodiscard]] std::vector<std::string> unfetched_in(const std::string& folder) const;

 private:
  using Earlier = Commit::Earlier;

  /// What the commit has at a path without links. Null if that is what is there now.
  [[nodiscard]] const Earlier* earlier_at(const std::string& real) const;
  [[nodiscard]] std::optional<std::string> target_of(const std::string& real) const;
  [[nodiscard]] std::string resolve(std::string_view path, int& links_left) const;
  /// Resolves the links in all of an absolute path but its last name.
  [[nodiscard]] std::string resolve_folder_of(std::string_view path, int& links_left) const;

  std::shared_ptr<File> store_;
  std::map<std::string, Earlier, std::less<>> earlier_;
  std::unordered_multimap<std::string_view, std::string_view> changed_in_folder_;
  mutable std::mutex mutex_;
  mutable std::unordered_map<std::string, std::string> real_folders_;
};

}  // namespace datavet::ci
