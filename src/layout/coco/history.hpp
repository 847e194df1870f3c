#pragma once

#include <memory>

#include "layout/history.hpp"

namespace datavet::coco {

/// Compares COCO files by their entries: each image and each annotation is one piece of a record.
std::unique_ptr<History> make_history(const FileTree& tree, const std::string& encoding);

}  // namespace datavet::coco
