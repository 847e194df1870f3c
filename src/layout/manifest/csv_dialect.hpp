#pragma once

#include <string>
#include <vector>

#include "layout/manifest/decimal_commas.hpp"
#include "layout/manifest/manifest.hpp"

namespace datavet {

/// How one CSV file was saved.
struct CsvDialect {
  char delimiter = ',';
  std::vector<std::string> columns;   ///< Without spaces around them; made up if the file has no header.
  Frame header;                       ///< Its line is 0 if there is none.
  std::uint64_t first_line = 1;       ///< The line of the header, or of the first row if there is none.
  Occurrences titles;                 ///< Title rows above `first_line`.
  std::vector<CommaEvidence> commas;  ///< For each column, if the delimiter is a semicolon.
};

/// Reads the first rows of the file.
CsvDialect sniff_csv(const Manifest& manifest, const std::vector<std::string>& path_columns);

}  // namespace datavet
