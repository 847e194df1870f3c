#pragma once

#include <string>

#include "model/summary.hpp"

namespace datavet {

/// Whether it reports an image, a patient or the like that is in two splits.
bool has_leaks(const Summary& summary);

/// The `datavet fix` that makes a copy of the dataset without its errors, with the flags of this check. It is empty if
/// the dataset has no errors, or if `fix` would refuse or leave some.
std::string command_to_fix(const Summary& summary);

/// What to run after a check; empty if nothing is left to do.
std::string next_step(const Summary& summary);

}  // namespace datavet
