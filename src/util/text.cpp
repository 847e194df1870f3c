#include "util/text.hpp"

#include <fmt/core.h>

#include <bit>
#include <charconv>
#include <cstdlib>
#include <numeric>

namespace datavet {
namespace {

struct Character {
  std::int32_t code = -1;  ///< Negative for an invalid byte.
  std::size_t size = 1;
};

/// Overlong forms, surrogates and codes past U+10FFFF are invalid.
Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {lead, 1};
  const std::size_t size = std::countl_one(lead);
  if (size < 2 || size > 4 || size > text.size()) return {};
  std::int32_t code = lead & (0x7f >> size);
  for (const char next : text.substr(1, size - 1)) {
    if ((next & 0xc0) != 0x80) return {};
    code = code << 6 | (next & 0x3f);
  }
  const std::int32_t lowest = size == 2 ? 0x80 : size == 3 ? 0x800 : 0x10000;
  return code < lowest || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff) ? Character{} : Character{code, size};
}

bool steers_terminal(std::int32_t code) {
  return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069) || code == 0xfeff;
}

std::string_view without_plus(std::string_view number) {
  return number.starts_with('+') && !number.starts_with("+-") ? number.substr(1) : number;
}

}  // namespace

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    std::size_t end = 0;
    while (end < text.size() && text[end] != '\n' && text[end] != '\r') ++end;
    lines.push_back(text.substr(0, end));
    text.remove_prefix(std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
  }
  return lines;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string joined;
  for (const std::string& part : parts) {
    if (&part != parts.data()) joined += separator;
    joined += part;
  }
  return joined;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string replaced;
  for (auto at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    replaced.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return replaced += text;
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

std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return lower;
}

bool is_ascii(std::string_view text) {
  unsigned char seen = 0;
  for (const char c : text) seen |= static_cast<unsigned char>(c);
  return seen < 0x80;
}

bool is_utf8(std::string_view text) {
  if (is_ascii(text)) return true;
  while (!text.empty()) {
    const Character character = first_character(text);
    if (character.code < 0) return false;
    text.remove_prefix(character.size);
  }
  return true;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  text = without_plus(text);
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

std::optional<double> parse_real(std::string_view text) {
  text = without_plus(text);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc::invalid_argument || end != text.data() + text.size() || text.ends_with(')')) return {};
  // from_chars does not say which end of the range was passed.
  return error == std::errc{} ? value : std::strtod(std::string(text).c_str(), nullptr);
}

std::size_t edit_distance(std::string_view first, std::string_view second) {
  std::vector<std::size_t> row(second.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t i = 1; i <= first.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= second.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (first[i - 1] == second[j - 1] ? 0 : 1)});
      const bool swapped = i > 1 && j > 1 && first[i - 1] == second[j - 2] && first[i - 2] == second[j - 1];
      if (swapped) row[j] = std::min(row[j], two_above[j - 2] + 1);
    }
  }
  return row.back();
}

std::optional<std::string> nearest(std::string_view word, const std::vector<std::string>& candidates) {
  const std::string lower = to_lower(word);
  std::size_t best_distance = std::clamp<std::size_t>(word.size() / 3, 1, 6) + 1;
  std::optional<std::string> best;
  for (const std::string& candidate : candidates) {
    if (word.size() >= candidate.size() + best_distance || candidate.size() >= word.size() + best_distance) continue;
    const std::size_t distance = edit_distance(lower, to_lower(candidate));
    if (distance < best_distance) {
      best_distance = distance;
      best = candidate;
    }
  }
  if (best || word.size() < 4) return best;
  const auto longer = std::ranges::find_if(candidates, [&](const std::string& name) { return contains(name, lower); });
  return longer == candidates.end() ? std::nullopt : std::optional(*longer);
}

std::string did_you_mean(std::string_view word, const std::vector<std::string>& candidates) {
  const auto meant = nearest(word, candidates);
  return meant ? fmt::format("; did you mean {}?", quote(*meant)) : "";
}

std::string printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const auto [code, size] = first_character(text);
    if (code == '\n' || code == '\t' || code == '\r') {
      safe += code == '\n' ? "\\n" : code == '\t' ? "\\t" : "\\r";
    } else if (!steers_terminal(code)) {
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
  return "'" + replace_all(text, "'", "'\\''") + "'";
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
    } else if (steers_terminal(code)) {
      quoted += fmt::format("\\u{:04x}", code);
    } else {
      quoted += text.substr(0, size);
    }
    text.remove_prefix(size);
  }
  return quoted += '"';
}

std::string grouped(std::uint64_t number) {
  return number < 1000 ? std::to_string(number) : fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

std::string counted(std::uint64_t number, std::string_view noun) {
  const bool sibilant = noun.ends_with('s') || noun.ends_with('x');
  return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : sibilant ? "es" : "s");
}

std::string byte_size(std::uint64_t bytes) {
  if (bytes < 1024) return counted(bytes, "byte");
  auto size = static_cast<double>(bytes) / 1024;
  std::string_view prefixes = "KMGT";
  for (; size >= 1000 && prefixes.size() > 1; prefixes.remove_prefix(1)) size /= 1024;
  return fmt::format("{:.3g} {}iB", size, prefixes[0]);
}

std::string listed(const std::vector<std::string>& items, std::size_t most) {
  if (items.size() < 2) return join(items, "");
  const bool cut = items.size() > most;
  const auto head_end = items.begin() + static_cast<std::ptrdiff_t>(cut ? most : items.size() - 1);
  return join({items.begin(), head_end}, ", ") + " and " +
         (cut ? grouped(items.size() - most) + " more" : items.back());
}

std::string wrap(std::string_view lead, std::string_view text, std::size_t width) {
  std::string wrapped(lead);
  std::size_t column = lead.size();
  bool line_started = false;
  for (const std::string_view word : split(text, ' ')) {
    if (line_started && column + 1 + word.size() > width) {
      wrapped += '\n';
      wrapped.append(lead.size(), ' ');
      column = lead.size();
    } else if (line_started) {
      wrapped += ' ';
      ++column;
    }
    wrapped += word;
    column += word.size();
    line_started = true;
  }
  return wrapped += '\n';
}

}  // namespace datavet
