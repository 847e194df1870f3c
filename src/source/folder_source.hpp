#pragma once

#include <memory>

#include "source/source.hpp"

namespace datavet {

/// The folders and files of this machine. Its paths may also be relative to the current folder.
std::shared_ptr<const Source> folder_source();

/// Whether the source's paths are those of this machine, so that its files can be linked, changed or shown to git.
inline bool is_local(const Source& source) { return &source == folder_source().get(); }

}  // namespace datavet
