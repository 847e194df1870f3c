#pragma once

#include <map>
#include <memory>
#include <string>

#include "source/source.hpp"

namespace datavet::test {

/// The bytes of each file, by its path.
using Files = std::map<std::string, std::string>;

/// No such folder is on disk, so code that goes around the source finds nothing.
inline constexpr const char* memory_root = "/in-memory/set";

/// A source that holds these files under `memory_root`.
std::shared_ptr<const Source> memory_source(const Files& files);

}  // namespace datavet::test
