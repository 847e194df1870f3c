#pragma once

#include "layout/layout.hpp"

// The datasets on which a verdict would mislead, because their pictures or labels cannot be read. Each function throws
// an Error that names the files, before any sample is read.
namespace datavet {

/// For a folder or a file in which no layout was found.
void refuse_foreign_files(Location& location);

/// Refuses pictures or labels in a format that datavet does not read, unless the settings name the layout.
void refuse_foreign_files(const Layout& layout, const Settings& settings);

/// Refuses a flag about labels or columns where the layout has none. Layouts with columns see to that themselves.
void refuse_idle_flags(const Layout& layout, const Settings& settings);

/// The first flag that asks for labels to be checked, such as "--num-classes"; empty if none does.
std::string_view label_flag(const Settings& settings);

}  // namespace datavet
