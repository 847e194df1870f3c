#pragma once

#include <string_view>

#include "layout/layout.hpp"

namespace datavet {

/// The classes from --classes or --num-classes; empty if neither is given.
Classes classes_from_settings(const Settings& settings);

/// The classes from the flags, or else from the dataset card or a class file near the root. `column` is the label
/// column, which is needed to find the classes in a card.
Classes declared_classes(const Settings& settings, const FileTree& tree, std::string_view column, Findings& findings);

/// For a layout with masks, takes the colours of the classes from --colors or from a file near the root. They give the
/// classes too, if nothing else does.
void find_colour_map(Layout& layout, const Settings& settings);

}  // namespace datavet
