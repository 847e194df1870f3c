#pragma once

#include <cstdint>
#include <string>
#include <vector>

// What a journal records about its dataset, to recognise it after a rename and to tell it from other datasets.
namespace datavet::fix {

/// A file that the fix did not change, by which the dataset can be recognised.
struct Witness {
  std::string path;  ///< From the root.
  std::string fingerprint;
};

struct DatasetIdentity {
  /// The root folder's inode and time of birth, which survive a rename. Empty if the file system keeps no such time.
  std::string folder;
  /// These survive a copy too.
  std::vector<Witness> witnesses;
};

/// `untouched` are the files to choose the witnesses from.
DatasetIdentity identify_dataset(const std::string& root, const std::vector<std::string_view>& untouched);

bool is_same_folder(const DatasetIdentity& identity, const std::string& root);

/// Whether some witnesses are there, and at least half of those are unchanged.
bool has_same_files(const DatasetIdentity& identity, const std::string& root);

}  // namespace datavet::fix
