#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace datavet::fix {

/// What the file system says of every file in a dataset. It is taken before the dataset is read, so that a fix never
/// replaces or removes a file on the strength of what it held earlier.
class Snapshot {
 public:
  Snapshot(std::string root, unsigned jobs);

  /// Throws an Error if the file has changed, come or gone since. `path` is from the root.
  void require_unchanged(const std::string& path) const;

 private:
  std::string root_;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> states_;  ///< Hashes of a path and of its state, sorted.
};

}  // namespace datavet::fix
