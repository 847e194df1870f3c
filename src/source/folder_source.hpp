#pragma once

#include <memory>

#include "source/source.hpp"

namespace datavet {

/// The folders and files of this machine. Its paths may also be relative to the current folder.
std::shared_ptr<const Source> folder_source();

}  // namespace datavet
