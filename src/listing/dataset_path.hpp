#pragma once

#include <string>

namespace datavet {

/// The path to check when the user gives this one. A folder that holds nothing but one zip file stands for that file,
/// and a zip file for the folder that wraps its contents. Any other path is returned as it is.
std::string dataset_path(const std::string& given);

}  // namespace datavet
