#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Where semicolons separate the cells, Excel writes a half as 0,5. But 3,7 may as well list two classes.
namespace datavet {

/// Whether the text is a whole number, a comma and digits.
bool has_decimal_form(std::string_view text);

/// What all the cells of one column show of its commas.
struct CommaEvidence {
  std::uint64_t first_line = 0;  ///< Of a cell that has the form of a decimal; 0 if there is none.
  std::string first_cell;
  bool has_text = false;   ///< Some cell is no number at all, such as a word or 1,2,3.
  bool has_proof = false;  ///< Some cell cannot be a list of classes, such as 1,05.

  void add(std::string_view cell, std::uint64_t line);
  [[nodiscard]] bool may_be_decimals() const { return first_line > 0 && !has_text; }
};

}  // namespace datavet
