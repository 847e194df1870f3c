#pragma once

#include "layout/layout.hpp"

// Refuses datasets whose images or labels cannot be read, because a verdict on them would be misleading. Each function
// throws an Error that names the files, before any sample is read.
namespace datavet {

/// For a folder or a file in which no layout was found.
void refuse_foreign_files(Location& location);

/// Refuses images or labels in a format that datavet does not read, unless the settings name the layout.
void refuse_foreign_files(const Layout& layout, const Settings& settings);

/// Refuses a flag about labels or columns if the layout has none. Layouts with columns check these flags themselves.
void refuse_idle_flags(const Layout& layout, const Settings& settings);

/// The first flag that asks for labels to be checked, such as "--num-classes"; empty if none does.
std::string_view label_flag(const Settings& settings);

}  // namespace datavet
