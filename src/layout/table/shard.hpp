#pragma once

#include <set>
#include "layout/table/roles.hpp"
#include "listing/file_tree.hpp"
#include "loader/hub_repository.hpp"
#include "table/table.hpp"

namespace datavet::table {

/// One file of a dataset, with what its footer says.
struct Shard : hub::Shard {
  /// Nothing if the file cannot be opened.
  std::optional<Description> description;
  std::string damage;  ///< Why it cannot be opened.
};

/// Opens the files, several at once.
std::vector<Shard> describe_shards(const FileTree& tree, const std::vector<hub::Shard>& files);

/// The first rows of a file, as far as they can be read. The binary values are cut to their first bytes.
std::vector<Row> first_rows(const FileTree& tree, const std::string& path);

/// Counts the rows of an Arrow file by reading it. Returns nothing if it is damaged.
std::optional<std::uint64_t> count_rows(const FileTree& tree, const std::string& path);

bool starts_with_empty_group(const Shard& shard);
void check_groups(const Shard& shard, Findings& findings);

/// `row` counts from 1, and is 0 if the file cannot be opened at all.
void report_damage(Findings& findings, std::string_view path, std::string_view damage, std::uint64_t row = 0);
/// Whether `report_damage` has reported this file.
bool is_damaged(const Findings& findings, std::string_view path);

/// Reports the cells of a row that were too large to read, unless `reported` has their column.
void report_skipped_cells(const Row& row, std::string_view path, std::set<std::string>& reported, Findings& findings);

/// Reports how a shard's columns and classes differ from those that the loader takes for its configuration.
void compare_schemas(const Shard& shard, const Roles& roles, Findings& findings);

}  // namespace datavet::table
