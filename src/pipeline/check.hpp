#pragma once

#include <string>

#include "pipeline/passes.hpp"

namespace datavet {

/// The whole of `datavet check`: opens the dataset, runs the three passes and puts the results in place.
Summary check_dataset(const std::string& path, Settings settings, const ProgressListener& progress);

}  // namespace datavet
