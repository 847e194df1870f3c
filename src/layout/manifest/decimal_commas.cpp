#include "layout/manifest/decimal_commas.hpp"

#include <algorithm>

#include "parse/csv.hpp"
#include "util/text.hpp"

namespace datavet {
namespace {

/// A class index has no leading zero, has at most five digits, and is not negative unless it is -1 or -100.
bool can_only_be_decimal(std::string_view text) {
  constexpr std::size_t most_digits_of_class = 5;
  const auto parts = split(text, ',');
  const bool is_negative = parts[0].starts_with('-') && !is_one_of(parts[0], {"-1", "-100"});
  return is_negative || (parts[1].size() > 1 && parts[1].starts_with('0')) || parts[1].size() > most_digits_of_class;
}

}  // namespace

bool has_decimal_form(std::string_view text) {
  const auto parts = split(text, ',');
  return parts.size() == 2 && parse_integer(parts[0]) && !parts[1].empty() && std::ranges::all_of(parts[1], is_digit);
}

void CommaEvidence::add(std::string_view cell, std::uint64_t line) {
  if (has_text) return;
  if (!has_decimal_form(cell)) {
    has_text = !trim(cell).empty() && !is_missing_word(cell) && !parse_real(trim(cell));
    return;
  }
  has_proof = has_proof || can_only_be_decimal(cell);
  if (first_line > 0) return;
  first_line = line;
  first_cell = cell;
}

}  // namespace datavet
