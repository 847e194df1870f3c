#pragma once

#include "pipeline/worker/protocol.hpp"

namespace datavet::worker {

/// Describes this program and the libraries that it has loaded.
LoadedCode describe_loaded_code();

}  // namespace datavet::worker
