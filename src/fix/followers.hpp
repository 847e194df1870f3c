#pragma once

#include <functional>

#include "fix/plan.hpp"

namespace datavet::fix {

/// Makes the files that the layout does not read follow the images that the plan removes: an image's side files leave
/// with it, and lists lose the lines that name it. `is_needed` says whether a kept sample uses a file.
void follow_removed_images(const Layout& layout, const std::function<bool(std::string_view)>& is_needed, Plan& plan,
                           ChangeLog& log);

/// Whether a manifest, COCO file or data.yaml that is no part of this check may use the same images.
bool shares_images(const Layout& layout);

}  // namespace datavet::fix
