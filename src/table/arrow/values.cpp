#include "table/arrow/values.hpp"

#include <arrow/array.h>
#include <arrow/array/builder_base.h>
#include <arrow/buffer.h>
#include <arrow/extension_type.h>
#include <arrow/record_batch.h>
#include <arrow/scalar.h>
#include <arrow/util/float16.h>

#include <cmath>

#include "util/fail.hpp"
#include "util/text.hpp"

namespace datavet::table {
namespace {

using Id = arrow::Type;

bool is_any_list(Id::type id) { return arrow::is_list_like(id) || arrow::is_list_view(id); }

Column::Type type_of(Id::type id) {
  if (id == Id::NA) return Column::Type::null;
  if (id == Id::BOOL) return Column::Type::boolean;
  if (arrow::is_integer(id)) return Column::Type::integer;
  if (arrow::is_floating(id) || arrow::is_decimal(id)) return Column::Type::real;
  if (arrow::is_string(id) || id == Id::STRING_VIEW) return Column::Type::string;
  return arrow::is_binary(id) || id == Id::BINARY_VIEW ? Column::Type::binary : Column::Type::other;
}

void add_columns(const arrow::DataType& type, const Column& place, std::size_t depth, std::vector<Column>& columns) {
  if (depth >= max_nesting) throw Damage(fmt::format("has columns that are nested more than {} deep", max_nesting));
  if (type.id() == Id::STRUCT) {
    for (const auto& field : type.fields())
      add_columns(*field->type(), {.name = place.name + "." + field->name(), .lists = place.lists}, depth + 1, columns);
  } else if (is_any_list(type.id())) {
    add_columns(*type.field(0)->type(), {.name = place.name, .lists = place.lists + 1}, depth + 1, columns);
  } else if (type.id() == Id::DICTIONARY) {
    add_columns(*static_cast<const arrow::DictionaryType&>(type).value_type(), place, depth + 1, columns);
  } else if (type.id() == Id::EXTENSION) {
    add_columns(*static_cast<const arrow::ExtensionType&>(type).storage_type(), place, depth + 1, columns);
  } else {
    columns.push_back({place.name, type_of(type.id()), place.lists});
  }
}

template <class Real>
std::string json_of_real(Real number) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number > 0 ? "Infinity" : "-Infinity";
  const std::string digits = fmt::format("{}", number);
  return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}

/// Appends one cell to a row's JSON.
class CellWriter {
 public:
  explicit CellWriter(Row& row) : row_(row) {}

  [[nodiscard]] bool is_too_large() const { return values_ > max_cell_values; }

  void write(const arrow::Array& array, std::int64_t at) {
    ++values_;
    if (array.IsNull(at)) {
      row_.json += "null";
      return;
    }
    switch (array.type_id()) {
      case Id::STRUCT: return write_struct(as<arrow::StructArray>(array), at);
      case Id::MAP:
      case Id::LIST: return write_list(as<arrow::ListArray>(array), at);
      case Id::LARGE_LIST: return write_list(as<arrow::LargeListArray>(array), at);
      case Id::FIXED_SIZE_LIST: return write_list(as<arrow::FixedSizeListArray>(array), at);
      case Id::LIST_VIEW: return write_list(as<arrow::ListViewArray>(array), at);
      case Id::LARGE_LIST_VIEW: return write_list(as<arrow::LargeListViewArray>(array), at);
      case Id::EXTENSION: return write(*as<arrow::ExtensionArray>(array).storage(), at);
      case Id::DICTIONARY: {
        const auto& encoded = as<arrow::DictionaryArray>(array);
        return write(*encoded.dictionary(), encoded.GetValueIndex(at));
      }
      case Id::BINARY: return write_blob(as<arrow::BinaryArray>(array).GetView(at));
      case Id::LARGE_BINARY: return write_blob(as<arrow::LargeBinaryArray>(array).GetView(at));
      case Id::BINARY_VIEW: return write_blob(as<arrow::BinaryViewArray>(array).GetView(at));
      default: row_.json += json_of_scalar(array, at);
    }
  }

 private:
  template <class Array>
  static const Array& as(const arrow::Array& array) {
    return static_cast<const Array&>(array);
  }

  static std::string json_of_scalar(const arrow::Array& array, std::int64_t at) {
    switch (array.type_id()) {
      case Id::INT32: return std::to_string(as<arrow::Int32Array>(array).Value(at));
      case Id::INT64: return std::to_string(as<arrow::Int64Array>(array).Value(at));
      case Id::FLOAT: return json_of_real(as<arrow::FloatArray>(array).Value(at));
      case Id::DOUBLE: return json_of_real(as<arrow::DoubleArray>(array).Value(at));
      case Id::HALF_FLOAT:
        return json_of_real(arrow::util::Float16::FromBits(as<arrow::HalfFloatArray>(array).Value(at)).ToFloat());
      case Id::STRING: return json_quote(as<arrow::StringArray>(array).GetView(at));
      case Id::LARGE_STRING: return json_quote(as<arrow::LargeStringArray>(array).GetView(at));
      default: break;
    }
    // The rarer types take the slow way.
    const auto scalar = array.GetScalar(at);
    if (!scalar.ok()) throw Damage("is corrupt: " + scalar.status().message());
    const Column::Type type = type_of(array.type_id());
    const std::string text = (*scalar)->ToString();
    return type == Column::Type::string || type == Column::Type::other ? json_quote(text) : text;
  }

  void write_struct(const arrow::StructArray& array, std::int64_t at) {
    row_.json += '{';
    for (int i = 0; i < array.num_fields(); ++i) {
      row_.json += i == 0 ? "" : ", ";
      row_.json += json_quote(array.type()->field(i)->name()) + ": ";
      write(*array.field(i), at);
    }
    row_.json += '}';
  }

  template <class List>
  void write_list(const List& array, std::int64_t at) {
    row_.json += '[';
    for (std::int64_t i = 0; i < array.value_length(at) && !is_too_large(); ++i) {
      row_.json += i == 0 ? "" : ", ";
      write(*array.values(), array.value_offset(at) + i);
    }
    row_.json += ']';
  }

  void write_blob(std::string_view bytes) {
    row_.json += std::to_string(row_.blobs.size());
    row_.blobs.emplace_back(bytes);
  }

  Row& row_;
  std::size_t values_ = 0;
};

arrow::Result<std::shared_ptr<arrow::Scalar>> scalar_of(const std::shared_ptr<arrow::DataType>& type,
                                                        const Value& value, const std::vector<std::string>& blobs) {
  if (value.is_missing()) return arrow::MakeNullScalar(type);
  if (is_any_list(type->id())) return arrow::MakeScalar(type, array_of(type->field(0)->type(), value.items, blobs));
  if (type->id() == Id::STRUCT) {
    arrow::ScalarVector members;
    for (const auto& field : type->fields()) {
      ARROW_ASSIGN_OR_RAISE(auto member, scalar_of(field->type(), value[field->name()], blobs));
      members.push_back(std::move(member));
    }
    return std::make_shared<arrow::StructScalar>(std::move(members), type);
  }
  if (type_of(type->id()) == Column::Type::binary)
    return arrow::MakeScalar(type, arrow::Buffer::FromString(blobs.at(value.integer)));
  // A repair may write 12 as 12.0.
  const auto whole = arrow::is_integer(type->id()) ? value.whole_number() : std::nullopt;
  return arrow::Scalar::Parse(type, whole ? std::to_string(*whole) : value.text);
}

arrow::Result<std::shared_ptr<arrow::Array>> build_array(const std::shared_ptr<arrow::DataType>& type,
                                                         const std::vector<Value>& values,
                                                         const std::vector<std::string>& blobs) {
  ARROW_ASSIGN_OR_RAISE(const auto builder, arrow::MakeBuilderExactIndex(type, arrow::system_memory_pool()));
  for (const Value& value : values) {
    ARROW_ASSIGN_OR_RAISE(const auto scalar, scalar_of(type, value, blobs));
    ARROW_RETURN_NOT_OK(builder->AppendScalar(*scalar));
  }
  return builder->Finish();
}

}  // namespace

std::vector<Column> columns_of(const arrow::Schema& schema) {
  std::vector<Column> columns;
  for (const auto& field : schema.fields()) add_columns(*field->type(), {.name = field->name()}, 1, columns);
  return columns;
}

void read_row(const arrow::RecordBatch& batch, std::int64_t at, Row& row) {
  row.json = "{";
  row.blobs.clear();
  row.skipped.clear();
  for (int i = 0; i < batch.num_columns(); ++i) {
    row.json += i == 0 ? "" : ", ";
    row.json += json_quote(batch.column_name(i)) + ": ";
    const std::size_t start = row.json.size();
    CellWriter cell(row);
    cell.write(*batch.column(i), at);
    if (!cell.is_too_large()) continue;
    row.json.resize(start);
    row.json += "null";
    row.skipped.push_back(batch.column_name(i));
  }
  row.json += '}';
}

std::shared_ptr<arrow::Array> array_of(const std::shared_ptr<arrow::DataType>& type, const std::vector<Value>& values,
                                       const std::vector<std::string>& blobs) {
  auto array = build_array(type, values, blobs);
  if (!array.ok())
    fail("a repair does not fit a column of the type {}: {}", type->ToString(), array.status().message());
  return *std::move(array);
}

}  // namespace datavet::table
