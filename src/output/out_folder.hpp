#pragma once

#include <set>
#include <string>

#include "base/file.hpp"

namespace datavet {

/// The larger dataset of which `root` is a split, or else `root`.
std::string enclosing_dataset(const std::string& root);

/// Returns the folder for the results: `requested`, or if that is empty, a writable folder outside the dataset.
/// Throws an Error if `requested` is inside the dataset.
std::string choose_out_folder(const std::string& requested, const std::string& root);

/// A folder within the results. Throws an Error if it is a link, which may have come with a checkout.
std::string out_subfolder(const std::string& folder, std::string_view name);

/// A folder of results. Files are written under `staging()` and appear only with `commit`; without it, the results
/// of the last run stay as they were.
class OutFolder {
 public:
  /// Throws an Error if another run is writing there, or a file that datavet did not write would be overwritten.
  explicit OutFolder(std::string path);
  OutFolder(const OutFolder&) = delete;
  OutFolder& operator=(const OutFolder&) = delete;
  ~OutFolder();

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const std::string& staging() const { return staging_; }

  /// Takes from the results the rights of those who cannot read this file or folder.
  void keep_as_private_as(const std::string& path);

  /// Replaces the last run's files. summary.json is removed first and written last, so it always matches the others.
  void commit();

 private:
  void refuse_if_foreign(const std::string& name) const;
  /// Moves a staged file into the results.
  void publish(const std::string& name) const;
  void write_ledger(const std::set<std::string>& names) const;

  std::string path_;
  std::string staging_;
  bool made_folder_;
  Descriptor lock_;
  std::set<std::string> ledger_;
  std::uint32_t group_ = 0;            ///< The one that new files get here.
  std::uint32_t withheld_rights_ = 0;  ///< Bits of a mode.
  std::set<std::string, std::less<>> folders_seen_;
};

}  // namespace datavet
