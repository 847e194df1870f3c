#pragma once

#include <string>
#include <vector>

#include "listing/file_tree.hpp"
#include "model/finding.hpp"
#include "parse/value.hpp"

// How Hugging Face's imagefolder sees a folder before it reads any row.
namespace datavet {

/// The YAML at the top of README.md; absent if there is none.
Value read_card(const FileTree& tree);

/// Reports what goes wrong when the splits are guessed from names. `manifests` are the metadata files, if any.
void check_split_guessing(const FileTree& tree, const std::vector<std::string>& manifests, Findings& findings);

/// For a finding whose remedy is to rename: the files to move, and where to. Hugging Face matches only lower case, so
/// bullet_train.png becomes bullet_Train.png. In a folder, the first word stays if another follows.
std::vector<std::pair<std::string, std::string>> renamings_for(const FileTree& tree, std::string_view path);

/// Reports a root whose own path a loader would take for a pattern.
void check_root_path(const FileTree& tree, Findings& findings);

}  // namespace datavet
