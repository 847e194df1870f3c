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
  /// For a linked folder whose labels lie beside its target and not beside the link: that target.
  std::string target;
};

/// Whether sound absolute paths are to be rewritten too, which `fix --to` asks for by turning path-form on.
bool makes_paths_relative(const Settings& settings, const Profile& profile);

/// Finds what `train`, `val` and `test` mean, and reports where Ultralytics would look elsewhere.
/// With `portable`, the file's text is made to hold no path that would lead from a copy back to this dataset.
std::vector<SplitPath> resolve_splits(const Source& source, DataYaml& yaml, const Profile& profile, bool portable);

}  // namespace datavet::yolo
