#pragma once

#include "loader/holdings.hpp"
#include "loader/hugging_face_splits.hpp"
#include "model/dataset.hpp"

// datasets.load_dataset("imagefolder", data_dir=...). It guesses the splits from names, and then reads either the
// metadata files of each split or, if there are none, its images, with the last folder as the label.
namespace datavet::hugging_face {

bool takes_extension(std::string_view path);
void compare(const FileTree& tree, const Holdings& held, Findings& findings);

/// Runs the rules about Hugging Face's split names if the profile of another loader has turned them on.
void check_names_if_asked(const FileTree& tree, const Holdings& held, const Profile& profile, Findings& findings);

}  // namespace datavet::hugging_face
