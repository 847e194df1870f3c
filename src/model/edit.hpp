#pragma once

#include <string>
#include <vector>

#include "parse/value.hpp"

namespace datavet {

/// The notation of a record, which decides how a new value is written into it.
enum class Syntax : std::uint8_t { json, csv, text, xml };

/// A change to some bytes of a record. Rules say what the value should be, and need not know the notation.
struct Edit {
  enum class Kind : std::uint8_t {
    literal,  ///< `text` is written as it is.
    string,   ///< `text` is quoted as the syntax needs.
    removal,  ///< Removes the span, and in JSON and CSV its comma too.
  };

  Span span;
  std::string text;
  Kind kind = Kind::literal;

  auto members() { return std::tie(span, text, kind); }
};

/// The text that takes the span's place.
std::string spell(const Edit& edit, Syntax syntax);

/// Where two edits overlap, the one that starts first is applied. If they start together, the wider one is.
std::string apply_edits(std::string_view record, std::vector<Edit> edits, Syntax syntax);

}  // namespace datavet
