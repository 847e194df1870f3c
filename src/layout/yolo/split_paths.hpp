#pragma once

#include <string>
#include <vector>

#include "layout/yolo/data_yaml.hpp"
#include "settings/settings.hpp"

namespace datavet::yolo {

extern const Rule fragile_path;

struct SplitPath {
  std::string split;
  std::string path;  ///< Of a folder or a list file; absolute.
  /// The link's target, if the folder is a link and the labels are next to the target instead of the link.
  std::string target;
};

/// Whether valid absolute paths are rewritten too. `fix --to` asks for this by turning path-form on.
bool makes_paths_relative(const Settings& settings, const Profile& profile);

/// Resolves `train`, `val` and `test`, and reports where Ultralytics would look elsewhere. With `portable`, also
/// rewrites any path that would point from a copy of the dataset back to the original.
std::vector<SplitPath> resolve_splits(const Source& source, DataYaml& yaml, const Profile& profile, bool portable);

}  // namespace datavet::yolo
