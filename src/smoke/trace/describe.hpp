#pragma once

#include "smoke/trace/tracer.hpp"

namespace datavet::smoke {

/// Sentences on where and how the steps ran.
std::string describe_device(const Ready& ready);

}  // namespace datavet::smoke
