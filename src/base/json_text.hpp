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
  /// A literal is written as it is, and any other text is escaped.
  struct Key {
    template <class Text>
    Key(const Text& given) : text(given), is_literal(std::is_array_v<Text>) {}

    std::string_view text;
    bool is_literal;
  };

  JsonObject() = default;
  explicit JsonObject(std::size_t expected_size) { text_.reserve(expected_size); }

  /// `json` is written as it is.
  JsonObject& raw(Key key, std::string_view json) {
    start(key);
    append(json);
    return *this;
  }
  JsonObject& text(Key key, std::string_view value) {
    start(key);
    append_quoted(value);
    return *this;
  }
  JsonObject& text_if_any(Key key, std::string_view value) { return value.empty() ? *this : text(key, value); }
  template <class Scalar>
  JsonObject& value(Key key, Scalar scalar) {
    if constexpr (std::is_same_v<Scalar, bool>) {
      return raw(key, scalar ? "true" : "false");
    } else if constexpr (std::is_integral_v<Scalar>) {
      const fmt::format_int digits(scalar);
      return raw(key, {digits.data(), digits.size()});
    } else {
      return raw(key, fmt::to_string(scalar));
    }
  }
  JsonObject& texts(Key key, const std::vector<std::string>& values) {
    raw(key, "[");
    for (const std::string& item : values) {
      if (&item != values.data()) append(", ");
      append_quoted(item);
    }
    append("]");
    return *this;
  }
  /// Each item is JSON.
  JsonObject& list(Key key, const std::vector<std::string>& items) { return raw(key, "[" + join(items, ", ") + "]"); }

  [[nodiscard]] std::string json() const { return closed_with("}"); }
  [[nodiscard]] std::string line() const { return closed_with("}\n"); }

 private:
  // samples.jsonl has some sixty pieces on each of its lines, and std::string makes a call to append each.
  [[gnu::always_inline]] void append(std::string_view piece) {
    if (size_ + piece.size() > text_.size()) grow(piece.size());
    std::ranges::copy(piece, text_.data() + size_);
    size_ += piece.size();
  }

  [[gnu::noinline]] void grow(std::size_t more) { text_.resize(std::max(text_.capacity(), 2 * (size_ + more))); }

  void append_quoted(std::string_view value) {
    if (!is_plain_in_json(value)) return append(json_quote(value));
    append("\"");
    append(value);
    append("\"");
  }

  void start(Key key) {
    append(size_ == 0 ? std::string_view("{") : std::string_view(", "));
    if (key.is_literal) {
      append("\"");
      append(key.text);
      append("\": ");
    } else {
      append_quoted(key.text);
      append(": ");
    }
  }

  [[nodiscard]] std::string closed_with(std::string_view end) const {
    std::string whole;
    whole.reserve(size_ + 1 + end.size());
    return std::move(
        whole.append(size_ == 0 ? std::string_view("{") : std::string_view(text_.data(), size_)).append(end));
  }

  std::string text_;
  std::size_t size_ = 0;  ///< How much of `text_` is in use.
};

}  // namespace datavet
