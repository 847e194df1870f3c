#pragma once

#include <array>
#include <optional>
#include <string>

#include "layout/manifest/schema.hpp"

namespace datavet {

/// The roles of the columns in a table with a row for each box. A name is empty if there is no such column.
struct BoxColumns {
  std::array<std::string, 4> numbers;
  std::string cell;  ///< In place of `numbers`, one column with all four.
  BoxFormat format = BoxFormat::unknown;
  bool has_centres_in_pixels = false;  ///< No box format has them, so they are converted to `format`.
  std::string category;
  std::string width;  ///< Of the image.
  std::string height;
};

/// Whether the column is named like one of the four numbers of a box.
bool is_coordinate_name(std::string_view column);

/// Returns nothing unless each row of the table is one box.
std::optional<BoxColumns> find_box_columns(const ManifestSample& sample, const Schema& schema,
                                           const Settings& settings);

}  // namespace datavet
