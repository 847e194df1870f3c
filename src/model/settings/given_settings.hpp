#pragma once

#include <string>
#include <vector>

#include "model/settings/options.hpp"

// Gathers the settings of a run. A flag and the file of --config are the user speaking. A datavet.yaml that was only
// found may have come with a download or a pull request, so it can describe the dataset and no more.
namespace datavet {

struct GivenSettings {
  /// Those of the files and then those of the flags, so that a later one wins.
  std::vector<Assignment> assignments;
  /// The settings files that were read, and those that would have been if they existed. Both are absolute.
  std::vector<std::string> files;
  std::vector<std::string> places;
  /// The lines of found files that were left out, since they would write or delete outside the dataset.
  std::vector<std::string> ignored;
};

struct SettingsRequest {
  std::string dataset_path;
  /// What --config gives: a file, "none", or nothing to read the files that are found.
  std::optional<std::string> config;
  std::vector<Assignment> flags;
  bool changes_dataset = false;
  bool writes_baseline = false;
  // These two are replaced to read the settings of an earlier commit.
  std::function<bool(const std::string&)> exists = is_file_anywhere;
  FileOpener open = open_anywhere;
};

/// Throws an Error if a found file asks for something that cannot be left out without changing the result.
GivenSettings gather_settings(const SettingsRequest& request);

/// The settings that a shard stored, with the flags of the merge.
GivenSettings stored_settings(std::vector<Assignment> assignments, const std::string& dataset_path);

/// Puts the lines of a file before the assignments that win over them, without the lines that those replace.
void add_below(std::vector<Assignment> lines, std::vector<Assignment>& assignments);

Settings make_settings(const GivenSettings& given);

}  // namespace datavet
