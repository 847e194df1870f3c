#pragma once

#include <string>
#include <vector>

#include "parse/value.hpp"
#include "support/scratch.hpp"

// The datasets of tests/cases. Its README gives their notation.
namespace datavet::test {

/// Every case, each with the name of its file under "group".
const std::vector<Value>& all_cases();

/// The items of a list, or a single value as a list of one.
std::vector<std::string> words_of(const Value& value);

/// Writes a base dataset into a folder of the scratch.
void write_base(const Scratch& scratch, const std::string& base, const std::string& folder = "set");

/// Writes a case's dataset, and returns the path to check.
std::string write_case(const Scratch& scratch, const Value& test_case);

/// Writes the snapshot of a healthy machine with these changes, and returns its path.
std::string write_machine(const Scratch& scratch, const Value& changes);

/// The text of a file in a base dataset.
std::string base_text(const std::string& base, const std::string& file);

}  // namespace datavet::test
