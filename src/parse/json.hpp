#pragma once

#include <string>
#include <string_view>

#include "parse/value.hpp"

namespace datavet {

struct ParsedJson {
  Value value;               ///< After an error, as much as was read before it.
  std::string error;         ///< A clause that names the cause; empty if the text is sound.
  std::string repeated_key;  ///< The first key that an object has twice.
};

/// Parses one JSON value. NaN, Infinity and numbers past the range of a double are taken, so that rules can name them.
ParsedJson parse_json(std::string_view text);

/// The position just past the string whose opening quote is at `begin`.
std::size_t end_of_string(std::string_view text, std::size_t begin);

/// Puts a value on one line: line breaks between tokens go, with their indentation.
std::string on_one_line(std::string_view json);

/// Writes the control characters inside strings as escapes, which is the only thing that they can mean.
std::string escape_controls(std::string_view json);

}  // namespace datavet
