#pragma once

#include <optional>
#include <string>

#include "model/dataset.hpp"
#include "model/sample.hpp"

namespace datavet {

/// What a person calls the class that a label holds: its name if it has one, and otherwise the label as it is written.
/// It is empty for a label that is missing, is negative or is no class.
std::string class_name(const Value& label, const Classes& classes);

/// The index of the class that `class_name` calls so.
std::optional<std::int64_t> class_index(const std::string& name, const Classes& classes);

/// Tells an annotation from the others of its image, whatever its position and class.
std::string shape_name(const Annotation& annotation);

}  // namespace datavet
