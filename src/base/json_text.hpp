#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"

namespace datavet {

/// Writes a JSON object, member by member. nlohmann_json cannot write the same bytes: it refuses or loses the bytes of
/// a file name that is not valid UTF-8, leaves direction overrides unescaped, and has no one-line form with spaces.
class JsonObject {
 public:
  JsonObject() = default;
  explicit JsonObject(std::size_t expected_size) { text_.reserve(expected_size); }

  /// `json` is written as it is.
  JsonObject& raw(std::string_view key, std::string_view json) {
    start(key) += json;
    return *this;
  }
  JsonObject& text(std::string_view key, std::string_view value) {
    append_json_quoted(start(key), value);
    return *this;
  }
  JsonObject& text_if_any(std::string_view key, std::string_view value) {
    return value.empty() ? *this : text(key, value);
  }
  template <class Scalar>
  JsonObject& value(std::string_view key, Scalar scalar) {
    return raw(key, fmt::to_string(scalar));
  }
  JsonObject& texts(std::string_view key, std::vector<std::string> values) {
    for (std::string& item : values) item = json_quote(item);
    return list(key, values);
  }
  /// Each item is JSON.
  JsonObject& list(std::string_view key, const std::vector<std::string>& items) {
    return raw(key, "[" + join(items, ", ") + "]");
  }

  [[nodiscard]] std::string json() const { return text_.empty() ? "{}" : text_ + "}"; }
  [[nodiscard]] std::string line() const { return json() + "\n"; }

 private:
  std::string& start(std::string_view key) {
    text_ += text_.empty() ? "{" : ", ";
    append_json_quoted(text_, key);
    return text_ += ": ";
  }

  std::string text_;
};

}  // namespace datavet
