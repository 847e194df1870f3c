#pragma once

#include <memory>

#include "layout/history.hpp"

namespace datavet::coco {

/// A piece of a record is the entry of an image or of an annotation.
std::unique_ptr<History> make_history(const FileTree& tree, const std::string& encoding);

}  // namespace datavet::coco
