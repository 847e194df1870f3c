#pragma once

#include <optional>
#include <string>

#include "model/settings/given_settings.hpp"
#include "pipeline/ci/git.hpp"

namespace datavet::ci {

/// The settings that a change is held to under --changed-since, if it has altered those that judge it: in a settings
/// file, a profile, the baseline or the decisions. What describes the dataset, such as class names, stays as it is now.
std::optional<GivenSettings> settings_before_change(const GivenSettings& now, const std::string& dataset_path,
                                                    const std::string& since);

/// The settings that the same flags give with the files of a commit. Null if those cannot be read.
std::shared_ptr<const Settings> settings_at_commit(const GivenSettings& now, const std::string& dataset_path,
                                                   const std::string& ref, Commit::Choice choice);

}  // namespace datavet::ci
