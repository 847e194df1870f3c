#pragma once

#include "pipeline/passes.hpp"

namespace datavet::smoke {

/// The trainer's path. Throws an Error that says how to get it, if it was not built.
std::string find_trainer();

/// Sends the wanted samples of the dataset at `path` through the trainer, and adds what it finds to `extras`.
void run_smoke_test(const std::string& path, const Context& context, std::vector<bool> wanted,
                    const ProgressListener& progress, Extras& extras);

}  // namespace datavet::smoke
