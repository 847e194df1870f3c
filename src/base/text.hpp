#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace datavet {

constexpr bool is_space(char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r'; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }
inline bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::find(choices.begin(), choices.end(), text) != choices.end();
}

// Strings, byte by byte (text.cpp).

std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
/// Splits at any of the separators, and leaves out the empty pieces.
std::vector<std::string_view> split_words(std::string_view text, std::string_view separators);
/// Splits at LF, CRLF and CR. A final line break starts no further line.
std::vector<std::string_view> split_lines(std::string_view text);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
/// Changes ASCII letters only.
std::string to_lower(std::string_view text);
bool is_ascii(std::string_view text);

// Unicode (unicode.cpp).

/// Two texts have the same fold if they differ only in letter case or Unicode normal form.
std::string fold(std::string_view text);
std::string to_nfc(std::string_view text);
bool is_utf8(std::string_view text);

// Parsing numbers (text_numbers.cpp).

std::optional<std::int64_t> parse_integer(std::string_view text);
/// Accepts every decimal form that Python's float() does, "nan" and "inf" included. Overflow gives infinity.
std::optional<double> parse_real(std::string_view text);

// Spelling suggestions (text_spelling.cpp).

/// Returns the candidate that `word` is most likely a misspelling of.
std::optional<std::string> nearest(std::string_view word, const std::vector<std::string>& candidates);
/// Returns "; did you mean 'x'?", or an empty string if no candidate is close.
std::string did_you_mean(std::string_view word, const std::vector<std::string>& candidates);
std::size_t edit_distance(std::string_view first, std::string_view second);

// Escapes and quotes (text_escapes.cpp).

/// Makes text safe for a terminal: control characters, direction overrides and invalid bytes become escapes.
std::string printable(std::string_view text);
/// Makes text printable, puts it in single quotes, and shortens it if it is long.
std::string quote(std::string_view text);
std::vector<std::string> quote_each(std::vector<std::string> names);
/// Quotes text as one word for a shell. The result is printable, so control characters take the form $'\n'.
std::string shell_quote(std::string_view text);
/// The same for a path, which must not be taken for a flag.
std::string path_argument(std::string_view path);
/// Quotes text as a JSON string. JSON cannot hold an invalid byte, so that becomes the four characters \xNN.
std::string json_quote(std::string_view text);
/// Whether that would only put quotes around it.
bool is_plain_in_json(std::string_view text);
/// Makes text printable, and writes Markdown's special characters as HTML entities, so that they are shown as they are.
std::string as_markdown(std::string_view text);
/// Turns "a%20b" into "a b".
std::string without_percent_escapes(std::string_view text);

// Formatting for people (text_format.cpp).

/// Writes 1234567 as "1,234,567".
std::string grouped(std::uint64_t number);
/// "1 row", "2 rows", "2 classes".
std::string counted(std::uint64_t number, std::string_view noun);
/// "12 bytes", "3.5 MiB".
std::string byte_size(std::uint64_t bytes);
/// "a", "a and b", "a, b, c and 4 more".
std::string listed(const std::vector<std::string>& items, std::size_t most = 5);
/// Breaks lines at spaces. The first line starts with `lead`, and the others with as many spaces.
std::string wrap(std::string_view lead, std::string_view text, std::size_t width);

}  // namespace datavet
