#pragma once

#include "loader/holdings.hpp"
#include "model/finding.hpp"

// Ultralytics' classify task. It reads the folders train, val (else validation, else valid) and test as ImageFolder
// does. Without a folder named train, it takes every folder for a class, and makes a split copy of the dataset.
namespace datavet::ultralytics_classify {

bool takes_extension(std::string_view path);
void compare(const FileTree& tree, const Holdings& held, Findings& findings);

}  // namespace datavet::ultralytics_classify
