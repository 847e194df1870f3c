#pragma once

#include <string_view>

namespace datavet {

/// The position of the next quote or bracket from `from` on, or the size of the text if there is none. It looks at 16
/// bytes at a time where the processor can, since most of a large annotation is the digits of its polygons.
std::size_t next_quote_or_bracket(std::string_view text, std::size_t from);

/// The same, a byte at a time.
std::size_t next_quote_or_bracket_plainly(std::string_view text, std::size_t from);

}  // namespace datavet
