#pragma once

#include "model/sample.hpp"

namespace datavet {

/// The cell of a column that says where a row belongs, such as its fold or its patient. A number has one spelling.
/// Empty if the row has none.
std::string grouping_cell(const Sample& sample, const std::string& column);

/// Gives the sample the split that its row names in `column`, if it names one.
void read_split_column(const std::string& column, Sample& sample);

}  // namespace datavet
