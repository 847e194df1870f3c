#pragma once

#include <string_view>

#include "loader/holdings.hpp"
#include "model/dataset.hpp"
#include "model/sample.hpp"

// The entry points to the model of the loader that a profile names with `loads-like`. A custom loader has no model.
namespace datavet {

/// Throws an Error if the profile names a model that does not exist.
void check_loader_name(const Profile& profile);

/// Whether the loader treats a file with this name as an image when it lists a folder.
bool takes_extension(const Profile& profile, std::string_view path);

/// Reports each difference between what the loader would load from the listing and what the layout holds.
void compare_with_loader(const FileTree& tree, const Holdings& held, const Profile& profile, Findings& findings);

/// Reports a valid sample that the loader mishandles.
void check_with_loader(const Profile& profile, const Sample& sample, Findings& findings);

}  // namespace datavet
