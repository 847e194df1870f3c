#pragma once

#include "loader/holdings.hpp"
#include "model/sample.hpp"

// keras.utils.image_dataset_from_directory: every folder in a split is a class unless its name starts with a dot. It
// follows no link to a folder inside a class, and decodes with TensorFlow, which knows fewer formats than Pillow.
namespace datavet::keras {

bool takes_extension(std::string_view path);
void compare(const FileTree& tree, const Holdings& held, Findings& findings);
void check_sample(const Sample& sample, Findings& findings);

}  // namespace datavet::keras
