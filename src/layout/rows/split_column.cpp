#include "layout/rows/split_column.hpp"

#include "base/text.hpp"
#include "layout/rows/roles.hpp"
#include "model/splits.hpp"

namespace datavet {

std::string grouping_cell(const Sample& sample, const std::string& column) {
  if (column.empty()) return {};
  const auto values = values_of(sample.row_as_written(), column);
  if (values.empty() || values.front()->is_missing()) return {};
  const Value& cell = *values.front();
  if (cell.is(Value::Kind::real) && std::isnan(cell.number)) return {};
  // pandas writes 2.0 for 2 in a column that has an empty cell.
  const auto whole = cell.is(Value::Kind::real) ? cell.whole_number() : std::nullopt;
  return whole ? std::to_string(*whole) : std::string(trim(cell.text));
}

void read_split_column(const std::string& column, Sample& sample) {
  if (const std::string cell = grouping_cell(sample, column); !cell.empty()) sample.split = split_called(cell);
}

}  // namespace datavet
