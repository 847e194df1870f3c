#include <fmt/core.h>

#include <array>
#include <charconv>

#include "base/text.hpp"
#include "base/unicode.hpp"

// Escapes and quotes text for terminals, shells and JSON, and decodes the escapes of URLs.
namespace datavet {
namespace {

/// Control characters, line separators, direction overrides and the byte-order mark. True for an invalid byte too.
bool needs_escape(std::int32_t code) {
  return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069) || code == 0xfeff;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const auto [code, size] = first_character(text);
    if (code == '\n' || code == '\t' || code == '\r') {
      safe += code == '\n' ? "\\n" : code == '\t' ? "\\t" : "\\r";
    } else if (!needs_escape(code)) {
      safe += text.substr(0, size);
    } else if (size == 1) {
      safe += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
    } else {
      safe += fmt::format("\\u{:04x}", code);
    }
    text.remove_prefix(size);
  }
  return safe;
}

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 160;
  std::size_t end = 0;
  while (end < text.size() && end < longest) end += first_character(text.substr(end)).size;
  return fmt::format("'{}{}'", printable(text.substr(0, end)), end < text.size() ? "..." : "");
}

std::string shell_quote(std::string_view text) {
  const auto plain = [](char c) {
    return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || contains("_-./:,+=@", {&c, 1});
  };
  if (!text.empty() && std::ranges::all_of(text, plain)) return std::string(text);
  if (printable(text) == text) return "'" + replace_all(text, "'", "'\\''") + "'";
  std::string word = "$'";
  for (const char c : text) {
    const bool stands_for_itself = c >= ' ' && c <= '~' && c != '\\' && c != '\'';
    word += stands_for_itself ? std::string(1, c) : fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
  }
  return word + "'";
}

std::string path_argument(std::string_view path) {
  return shell_quote(path.starts_with('-') ? fmt::format("./{}", path) : std::string(path));
}

std::string json_quote(std::string_view text) {
  std::string quoted;
  quoted.reserve(text.size() + 2);

  quoted += '"';
  while (!text.empty()) {
    std::size_t plain = 0;
    while (plain < text.size() && text[plain] >= ' ' && text[plain] <= '~' && text[plain] != '"' && text[plain] != '\\')
      ++plain;
    quoted += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty()) break;

    const auto [code, size] = first_character(text);
    if (code == '"' || code == '\\' || code == '\n') {
      quoted += '\\';
      quoted += code == '\n' ? 'n' : text[0];
    } else if (code < 0) {
      quoted += fmt::format("\\\\x{:02x}", static_cast<unsigned char>(text[0]));
    } else if (needs_escape(code)) {
      quoted += fmt::format("\\u{:04x}", code);
    } else {
      quoted += text.substr(0, size);
    }
    text.remove_prefix(size);
  }
  quoted += '"';
  return quoted;
}

bool is_plain_in_json(std::string_view text) {
  static constexpr auto is_special = [] {
    std::array<bool, 256> table{};
    for (std::size_t c = 0; c < table.size(); ++c) table.at(c) = c < ' ' || c > '~' || c == '"' || c == '\\';
    return table;
  }();
  bool has_special = false;
  for (const char c : text) has_special |= is_special[static_cast<unsigned char>(c)];
  return !has_special;
}

std::string as_markdown(std::string_view text) {
  std::string safe;
  for (const char c : printable(text))
    safe += contains("\\`*_[]<>&|~#@:$!", {&c, 1}) ? fmt::format("&#x{:02X};", static_cast<int>(c)) : std::string(1, c);
  return safe;
}

std::string without_percent_escapes(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned byte = 0;
    const char* digits = text.data() + at + 1;
    const bool escape =
        text[at] == '%' && at + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    plain += escape ? static_cast<char>(byte) : text[at];
    at += escape ? 2 : 0;
  }
  return plain;
}

std::vector<std::string> quote_each(std::vector<std::string> names) {
  for (std::string& name : names) name = quote(name);
  return names;
}

}  // namespace datavet
