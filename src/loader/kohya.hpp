#pragma once

#include "loader/holdings.hpp"
#include "model/sample.hpp"

// kohya's sd-scripts: the pictures that lie directly in folders named like 10_dog, or in the one folder that a dataset
// configuration names, each with the first line of its caption file.
namespace datavet::kohya {

/// "dog" for the folder 10_dog, which is the caption of the pictures that have no file; empty for any other name.
std::string_view class_words(std::string_view folder);

bool takes_extension(std::string_view path);
void compare(const FileTree& tree, const Holdings& held, Findings& findings);
void check_sample(const Sample& sample, Findings& findings);

/// Reports a caption of which a trainer that takes the first line would lose some or all.
void check_caption(std::string_view caption, Findings& findings);

}  // namespace datavet::kohya
