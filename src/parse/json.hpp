#pragma once

#include <string>
#include <string_view>

#include "parse/value.hpp"

namespace datavet {

struct ParsedJson {
  Value value;               ///< After an error, as much as was read before it.
  std::string error;         ///< The cause, as part of a sentence. Empty if the text is valid.
  std::string repeated_key;  ///< The first key that an object has twice.
};

/// Parses one JSON value. NaN, Infinity and numbers past the range of a double are accepted, so rules can report them.
ParsedJson parse_json(std::string_view text);

/// The position just past the string whose opening quote is at `begin`.
std::size_t end_of_string(std::string_view text, std::size_t begin);

/// Puts a value on one line, by removing the line breaks and the indentation between its tokens.
std::string on_one_line(std::string_view json);

/// Escapes the raw control characters inside strings, which JSON does not allow.
std::string escape_controls(std::string_view json);

}  // namespace datavet
