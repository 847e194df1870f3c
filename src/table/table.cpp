#include "table/table.hpp"

#include "util/module.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet::table {

bool is_table_name(std::string_view path) {
  return is_one_of(extension_of(path), {"parquet", "parq", "pq", "arrow", "feather"});
}

std::unique_ptr<Table> open_table(std::unique_ptr<InputFile> file) {
  static auto* const open = reinterpret_cast<decltype(&datavet_open_table)>(
      symbol_in_module("datavet-tables.so", "datavet_open_table", "read Parquet and Arrow files"));
  const bool is_parquet = !is_one_of(extension_of(file->name()), {"arrow", "feather"});
  std::unique_ptr<Table> opened;
  open(file, is_parquet, opened);
  return opened;
}

}  // namespace datavet::table
