#include "settings/colour_file.hpp"

#include <charconv>
#include <optional>
#include <span>

#include <algorithm>
#include "parse/json.hpp"
#include "util/fail.hpp"
#include "util/path.hpp"
#include "util/text.hpp"
#include "util/text_reader.hpp"

namespace datavet {
namespace {

using Words = std::vector<std::string>;
using Colour = std::optional<std::uint32_t>;

constexpr std::size_t most_bytes = 4 << 20;
constexpr std::size_t most_colours = 4096;

Colour from_hex(std::string_view word) {
  std::uint32_t colour = 0;
  const char* end = word.data() + word.size();
  const bool is_hex =
      word.size() == 7 && word[0] == '#' && std::from_chars(word.data() + 1, end, colour, 16).ptr == end;
  return is_hex ? Colour(colour) : std::nullopt;
}

Colour from_levels(std::span<const std::string> levels) {
  std::uint32_t colour = 0;
  for (const std::string& text : levels) {
    const std::int64_t level = parse_integer(text).value_or(-1);
    if (level < 0 || level > 255) return std::nullopt;
    colour = colour << 8 | static_cast<std::uint32_t>(level);
  }
  return levels.size() == 3 ? Colour(colour) : std::nullopt;
}

Words words_of(std::string_view line, std::string_view separators) {
  Words words;
  for (std::size_t at = line.find_first_not_of(separators); at != std::string_view::npos;) {
    const std::size_t end = line.find_first_of(separators, at);
    words.emplace_back(trim(line.substr(at, end - at)));
    at = line.find_first_not_of(separators, end);
  }
  return words;
}

Words words_of(std::string_view line) { return words_of(line, " \t,;:()[]\"="); }

void add(ColourMap& map, std::uint32_t colour, std::string name) {
  map.names.push_back(name.empty() ? std::to_string(map.colours.size()) : std::move(name));
  map.colours.push_back(colour);
}

/// The colour is #rrggbb, or the last three numbers that follow each other. The words that are no numbers are the name.
bool add_line(ColourMap& map, std::string_view line) {
  const Words words = words_of(line);
  Colour colour;
  Words name;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const Colour found =
        i >= 2 && !from_hex(words[i]) ? from_levels(std::span(words).subspan(i - 2, 3)) : from_hex(words[i]);
    if (found) colour = found;
    if (!found && !parse_integer(words[i])) name.push_back(words[i]);
  }
  if (colour) add(map, *colour, join(name, " "));
  return colour.has_value();
}

/// The positions of the columns for red, green and blue, if the line is a header that has all three.
std::vector<std::size_t> level_columns(const Words& header) {
  std::vector<std::size_t> columns;
  for (const std::string_view level : {"red", "green", "blue"}) {
    const auto found = std::ranges::find_if(header, [&](const std::string& name) {
      return is_one_of(to_lower(name), {level, level.substr(0, 1)});
    });
    if (found == header.end()) return {};
    columns.push_back(found - header.begin());
  }
  return columns;
}

bool add_row(ColourMap& map, const Words& cells, const std::vector<std::size_t>& columns) {
  if (std::ranges::max(columns) >= cells.size()) return false;
  const Colour colour = from_levels(Words{cells[columns[0]], cells[columns[1]], cells[columns[2]]});
  const auto name = std::ranges::find_if(cells, [](const std::string& cell) { return !parse_integer(cell); });
  if (colour) add(map, *colour, name == cells.end() ? "" : *name);
  return colour.has_value();
}

ColourMap from_lines(std::string_view text, const std::string& path) {
  const auto cells_of = [](std::string_view line) { return words_of(line, ",;\t\""); };
  ColourMap map;
  std::vector<std::size_t> columns;
  std::size_t number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    const Words words = words_of(line);
    if (words.empty() || (words.front().starts_with('#') && !from_hex(words.front()))) continue;
    if (columns.empty() ? add_line(map, line) : add_row(map, cells_of(line), columns)) continue;
    if (!map.empty()) fail("{}:{}: {} has no colour, such as 128,64,128 or #804080", path, number, quote(line));
    columns = level_columns(cells_of(line));
  }
  return map;
}

Colour colour_in(const Value& value) {
  for (const std::string_view key : {"color", "colour", "rgb"}) {
    if (!value[key].is_missing()) return colour_in(value[key]);
  }
  if (value.is(Value::Kind::string))
    return value.text.starts_with('#') ? from_hex(value.text) : from_levels(words_of(value.text));
  Words levels;
  for (const Value& item : value.items) levels.push_back(item.text);
  return value.is(Value::Kind::list) ? from_levels(levels) : std::nullopt;
}

ColourMap from_json(const Value& value) {
  for (const std::string_view key : {"classes", "labels", "categories", "colors", "palette"}) {
    if (value[key].is_container()) return from_json(value[key]);
  }
  ColourMap map;
  for (const Value& item : value.items) {
    const Colour colour = colour_in(item);
    if (!colour) return {};
    const std::string& name = item["name"].is_missing() ? item["title"].text : item["name"].text;
    add(map, *colour, name.empty() ? item.key : name);
  }
  return map;
}

}  // namespace

ColourMap read_colour_file(std::unique_ptr<InputFile> file, const std::string& encoding) {
  const std::string path = file->name();
  const std::string text = read_text(std::move(file), most_bytes, encoding).utf8;
  if (!is_utf8(text)) fail("{} is not UTF-8; name its encoding with --encoding", path);
  const ParsedJson json = extension_of(path) == "json" ? parse_json(text) : ParsedJson();
  if (!json.error.empty()) fail("{} is not valid JSON: {}", path, json.error);
  ColourMap map = json.value.is_missing() ? from_lines(text, path) : from_json(json.value);
  if (map.empty()) fail("{} does not give each class a colour, as the line road,128,64,128 does", path);
  if (map.colours.size() > most_colours) fail("{} has more than {} colours", path, grouped(most_colours));
  return map;
}

}  // namespace datavet
