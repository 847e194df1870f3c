#pragma once

#include "model/finding.hpp"
#include "pipeline/diff/comparison.hpp"

namespace datavet::ci {

/// Runs the rules about what a commit has changed. Throws an Error if `frozen` names a split that neither version has.
Findings examine_changes(const diff::Comparison& comparison, const std::vector<std::string>& frozen);

/// The findings if the earlier version cannot be read, for this reason.
Findings examine_unknown_changes(const std::string& reason, const std::vector<std::string>& frozen);

}  // namespace datavet::ci
