#pragma once

#include <string_view>

#include "parse/value.hpp"

namespace datavet {

/// Walks the members of a JSON object without parsing their values, which is many times quicker where most of the
/// text is not needed. It does not check the syntax, and stops where it cannot go on.
class JsonMembers {
 public:
  explicit JsonMembers(std::string_view object) : text_(object) {}

  /// Moves to the next member; false if there is none.
  bool next();

  std::string_view key;  ///< As it is written, without its quotes.
  Span value;

 private:
  std::string_view text_;
  std::size_t at_ = 1;
};

}  // namespace datavet
