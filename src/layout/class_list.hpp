#pragma once

#include <string_view>

#include "layout/layout.hpp"

namespace datavet {

/// The classes that the flags give; none if they give none.
Classes classes_from_settings(const Settings& settings);

/// The classes that the flags give, or else the dataset's card or a class file near its root. `column` is the label
/// column, which a card needs.
Classes declared_classes(const Settings& settings, const FileTree& tree, std::string_view column, Findings& findings);

}  // namespace datavet
