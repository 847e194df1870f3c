#pragma once

#include <arrow/type_fwd.h>

#include "table/table.hpp"

// Between Arrow's arrays and our rows.
namespace datavet::table {

std::vector<Column> columns_of(const arrow::Schema& schema);

/// Fills all of `row` but its index.
void read_row(const arrow::RecordBatch& batch, std::int64_t at, Row& row);

/// An array of this type with these values. Throws an Error if the type cannot hold one of them.
std::shared_ptr<arrow::Array> array_of(const std::shared_ptr<arrow::DataType>& type, const std::vector<Value>& values,
                                       const std::vector<std::string>& blobs);

}  // namespace datavet::table
