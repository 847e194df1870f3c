#pragma once

#include <string>

#include "model/sample.hpp"

namespace datavet {

/// The member `row` of a line of samples.jsonl, by which Python's filter knows a row in whatever order a loader gives
/// it. python/datavet/hashes.py hashes a loader's rows in the same way. Empty for a sample without columns.
std::string row_hashes(const Sample& sample);

}  // namespace datavet
