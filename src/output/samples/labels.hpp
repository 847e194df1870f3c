#pragma once

#include "base/json_text.hpp"
#include "judge/judge.hpp"

namespace datavet {

/// Adds what a sample is trained towards to its line of samples.jsonl, in a form that does not depend on the layout or
/// on the spelling: classes by their names, and boxes as fractions of the image.
void add_targets(const Context& context, const Sample& sample, JsonObject& line);

/// Whether the first label column holds classes, and not quantities or tokens.
bool holds_classes(const Context& context);

}  // namespace datavet
