#pragma once

#include <string_view>

#include "model/sample.hpp"

// Helpers for the layouts that read annotations from JSON.
namespace datavet {

Finding& report_malformed_annotation(Sample& sample, std::string_view what);

/// Takes a list of four numbers as the annotation's box, and reports anything else.
void read_box(const Value& box, Annotation& annotation, Sample& sample);

}  // namespace datavet
