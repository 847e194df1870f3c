#pragma once

#include <string>
#include <vector>

#include "layout/locate.hpp"
#include "settings/settings.hpp"

namespace datavet {

/// The folder that --images names: from the root, or absolute if it lies outside. Throws an Error if it is no folder.
std::string image_folder(const FileTree& tree, const Settings& settings);

/// How these paths or ids lead into the folder that --images names, or into its subfolder for the split.
PathFrame frame_in_image_folder(const FileTree& tree, const Settings& settings, std::string_view split,
                                const std::vector<std::string>& paths);

}  // namespace datavet
