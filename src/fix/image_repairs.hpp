#pragma once

#include <map>

#include "fix/plan.hpp"
#include "image/rewrite.hpp"

namespace datavet::fix {

/// The images that are to be rewritten, by their paths from the root.
using ImageRepairs = std::map<std::string, image::Rewrite>;

/// Notes what a finding's remedy asks for, if it is about an image's bytes.
void add_image_repair(ImageRepairs& repairs, const Finding& finding, const Repairs& asked);

/// Writes the new images under `folder`. One that cannot be rewritten is left for the final check to name.
void rewrite_images(const ImageRepairs& repairs, const Check& check, const std::string& folder, ChangeLog& log);

}  // namespace datavet::fix
