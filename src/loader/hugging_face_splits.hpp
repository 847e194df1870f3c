#pragma once

#include <string>
#include <vector>

#include "listing/file_tree.hpp"
#include "model/dataset.hpp"
#include "model/finding.hpp"
#include "parse/value.hpp"

// How Hugging Face's imagefolder guesses the splits from names, before it reads any row.
namespace datavet {

/// Whether Hugging Face's search finds this file. It skips hidden names, folders that start with "__", and links to
/// folders.
bool is_listed(const FileTree& tree, std::string_view path);

/// Whether the profile has any of the rules of `check_split_guessing` on.
bool reports_split_guessing(const Profile& profile);

/// The YAML at the top of README.md; absent if there is none.
Value read_card(const FileTree& tree);

/// Reports what goes wrong when the splits are guessed from names. `manifests` are the metadata files, if any.
void check_split_guessing(const FileTree& tree, const std::vector<std::string>& manifests, Findings& findings);

/// For a finding whose remedy is to rename, returns the old and new path of each file. Hugging Face matches only lower
/// case, so bullet_train.png becomes bullet_Train.png. If a folder's path has several split words, the first is kept.
std::vector<std::pair<std::string, std::string>> renamings_for(const FileTree& tree, std::string_view path);

/// Reports a root folder whose path a loader would treat as a glob pattern.
void check_root_path(const FileTree& tree, Findings& findings);

}  // namespace datavet
