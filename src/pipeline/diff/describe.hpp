#pragma once

#include "base/json_text.hpp"
#include "pipeline/diff/comparison.hpp"

// A comparison for people and for programs.
namespace datavet::diff {

/// A table of the splits and of the classes whose counts have changed, and then sentences. They are as
/// `Section::lines`.
std::vector<std::string> as_lines(const Comparison& comparison);
std::string as_markdown(const Comparison& comparison);
void add_as_json(const Comparison& comparison, JsonObject& object);

/// Writes a line for each sample that differs.
void write_changes(const Comparison& comparison, const std::string& path);

/// "'roses' from 2 to 1" for each class that has another index.
std::vector<std::string> renumberings(const ClassChange& classes);
/// "3 added", "45 moved to train" and the like.
std::vector<std::string> events_in(const SplitChange& split);

}  // namespace datavet::diff
