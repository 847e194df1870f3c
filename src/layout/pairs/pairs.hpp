#pragma once

#include <memory>

#include "layout/layout.hpp"

namespace datavet {

/// Inputs and their targets, with the same names in folders such as source/ and target/.
std::unique_ptr<Layout> open_pairs(Location& location);

/// Whether the folders of the two paths say that they are an input and its target.
bool are_input_and_target(std::string_view first, std::string_view second);

}  // namespace datavet
