#pragma once

#include <functional>

#include "fix/plan.hpp"

namespace datavet::fix {

/// Updates the files that the layout does not read when the plan removes images. An image's side files are removed with
/// it, and so are the lines that name it in lists. `is_needed` says whether a kept sample uses a file.
void follow_removed_images(const Layout& layout, const std::function<bool(std::string_view)>& is_needed, Plan& plan,
                           ChangeLog& log);

/// Whether a manifest, COCO file or data.yaml that is not part of this check may use the same images.
bool shares_images(const Layout& layout);

}  // namespace datavet::fix
