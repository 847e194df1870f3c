#pragma once

#include "rules/judge.hpp"

namespace datavet {

/// Compares a picture with the number of channels that data.yaml builds the model for.
void check_channels(const Context& context, const ImageFile& picture, Findings& findings);

/// Reports, once, that most pictures have another number of channels than the model.
void check_all_channels(const Context& context, Findings& findings);

}  // namespace datavet
