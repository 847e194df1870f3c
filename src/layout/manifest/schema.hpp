#pragma once

#include <map>
#include <string>
#include <vector>

#include "layout/manifest/manifest.hpp"
#include "settings/settings.hpp"

namespace datavet {

/// A summary of one column in the first rows of a manifest. A nested column is named "a.b", even inside a list.
struct ColumnSample {
  std::string name;
  std::size_t rows = 0;  ///< The number of rows that have a value in this column.
  std::size_t values = 0;
  std::size_t lists = 0;
  std::size_t numbers = 0;
  std::size_t image_names = 0;
  std::vector<std::string> texts;

  [[nodiscard]] std::string_view key() const;
};

struct ManifestSample {
  std::size_t rows = 0;
  std::vector<ColumnSample> columns;  ///< In the order in which they first appear.

  [[nodiscard]] const ColumnSample* find(std::string_view name) const;
};

ManifestSample sample_manifest(const Manifest& manifest, std::size_t most_rows);
/// Summarises rows that do not come from a manifest, such as the .json members of a shard.
ManifestSample sample_rows(const std::vector<Value>& rows);

struct PathColumn {
  std::string name;
  bool is_mask = false;
  bool required = true;
};

/// The role of each column, for all the manifests of a dataset.
struct Schema {
  std::vector<PathColumn> paths;  ///< The column of the main image comes first.
  std::vector<std::string> labels;
  bool labels_are_quantities = false;
  std::vector<std::string> spaced_labels;  ///< The label columns that hold lists written as "16 0 7".
  /// In place of `labels`: columns of zeros and ones, one for each class.
  std::vector<std::string> one_hot;
  /// The columns that might hold the labels, if no label column was chosen.
  std::vector<std::string> possible_labels;
  std::vector<std::string> texts;
  std::string objects;   ///< The column that holds the boxes and their classes; empty if the row itself does.
  std::string box;       ///< The key of the boxes within it; empty if there are none.
  std::string category;  ///< The key of the boxes' classes; empty if there are none.
};

/// The labels, texts and boxes of rows that name no files. Throws an Error as `find_schema` does.
Schema find_schema_without_paths(const ManifestSample& sample, const Settings& settings);

/// The column that holds the image paths, or null if there is none.
const ColumnSample* find_path_column(const ManifestSample& sample, const Settings& settings);

/// Throws an Error if the settings name a column that does not exist.
Schema find_schema(const std::vector<ManifestSample>& samples, const Settings& settings, const FileTree& tree,
                   const Manifest& first);

}  // namespace datavet
