#pragma once

#include <deque>

#include "layout/coco/coco_file.hpp"
#include "layout/layout.hpp"

namespace datavet::coco {

/// Copies each COCO file, and changes or removes only the records that need it.
std::unique_ptr<Sink> make_writer(const std::deque<CocoFile>& files, const Profile& profile, const std::string& folder,
                                  Purpose purpose);

}  // namespace datavet::coco
