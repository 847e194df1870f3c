#pragma once

#include <span>

#include "loader/coco_trainers.hpp"
#include "model/dataset.hpp"
#include "settings/settings.hpp"

namespace datavet {

/// The categories of all the files, by id. Reports where the trainers would give one class different labels in
/// different files, or labels that differ from the settings.
Classes coco_classes(std::span<const CocoContents> files, const Settings& settings, Findings& findings);

}  // namespace datavet
