#include "util/text_reader.hpp"

#include <iconv.h>

#include <array>
#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "util/fail.hpp"
#include "util/text.hpp"

namespace datavet {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t chunk_size = 128 << 10;
constexpr std::size_t longest_character = 8;
constexpr char invalid_byte = '\xff';

/// In front of an encoding's name, it says that only the files that are not valid UTF-8 are in that encoding.
constexpr std::string_view utf8_first = "utf-8,";

/// Users know encodings by Python's names, a few of which iconv spells differently.
std::string iconv_name(const std::string& name) {
  const std::string spelled = replace_all(to_lower(name), "_", "-");
  if (spelled == "latin-1") return "latin1";
  if (is_one_of(spelled, {"utf8", "utf-8-sig"})) return "utf-8";
  if (spelled == "mac-roman") return "macintosh";
  for (const std::string wide : {"16", "32"}) {
    if (!spelled.starts_with("utf-" + wide) && !spelled.starts_with("utf" + wide)) continue;
    return "UTF-" + wide + (spelled.ends_with("le") ? "LE" : spelled.ends_with("be") ? "BE" : "");
  }
  return spelled;
}

std::shared_ptr<void> open_converter(const std::string& to, const std::string& from) {
  iconv_t converter = iconv_open(iconv_name(to).c_str(), iconv_name(from).c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return nullptr;
  return {converter, iconv_close};
}

std::shared_ptr<void> open_converter(const std::string& name) { return open_converter("utf-8", name); }

/// Appends `bytes` as UTF-8, and returns how many were left because they end inside a character.
std::size_t convert(void* converter, std::string bytes, std::size_t unit, std::string& text) {
  char* input = bytes.data();
  std::size_t left = bytes.size();
  std::array<char, 4096> buffer{};
  while (left > 0) {
    char* output = buffer.data();
    std::size_t room = buffer.size();
    const bool stopped = iconv(converter, &input, &left, &output, &room) == static_cast<std::size_t>(-1);
    const int cause = errno;
    text.append(buffer.data(), output);
    if (!stopped || cause == EINVAL) break;
    if (cause == EILSEQ) {
      text += invalid_byte;
      input += std::min(unit, left);
      left -= std::min(unit, left);
    }
  }
  return left;
}

std::string read_chunk(const File& file, std::uint64_t offset, std::size_t size) {
  std::string bytes(size, '\0');
  bytes.resize(file.read_at(offset, bytes.data(), size));
  return bytes;
}

/// What a file that is valid UTF-8 holds when it is read so.
struct Utf8Reading {
  static constexpr std::size_t many_characters = 8;

  std::set<std::string> characters;  ///< Those that are not ASCII, up to `many_characters`.
  bool touches_ascii_word = false;   ///< One of them stands beside an ASCII letter, a digit or a space.
  bool has_controls = false;         ///< Such as the zeros of UTF-16, or the escapes of ISO 2022.

  void add(std::string_view text);
};

bool is_continuation(char byte) { return (byte & 0xc0) == 0x80; }

void Utf8Reading::add(std::string_view text) {
  const auto is_of_word = [](char c) { return c == ' ' || is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z'); };
  for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
    end = at + 1;
    while (end < text.size() && is_continuation(text[end])) ++end;
    if (end == at + 1) {
      has_controls = has_controls || (text[at] < ' ' && !is_space(text[at]));
    } else if (characters.size() < many_characters) {
      characters.emplace(text.substr(at, end - at));
      touches_ascii_word =
          touches_ascii_word || (at > 0 && is_of_word(text[at - 1])) || (end < text.size() && is_of_word(text[end]));
    }
  }
}

/// Nothing if the file is not valid UTF-8.
std::optional<Utf8Reading> read_as_utf8(const File& file) {
  Utf8Reading reading;
  for (std::uint64_t offset = 0;;) {
    std::string bytes = read_chunk(file, offset, chunk_size);
    const bool is_last = bytes.size() < chunk_size;
    if (!is_last) {
      // Leave the last character, which may be cut, to the next round.
      std::size_t end = bytes.size() - 1;
      while (end > bytes.size() - longest_character && is_continuation(bytes[end])) --end;
      bytes.resize(end);
    }
    if (!is_utf8(bytes)) return std::nullopt;
    reading.add(bytes);
    if (is_last) return reading;
    offset += bytes.size();
  }
}

/// Nothing if some of it cannot be converted.
std::optional<std::string> converted(const std::string& bytes, const std::string& from, const std::string& to) {
  const auto converter = open_converter(to, from);
  if (!converter) return std::nullopt;
  std::string input = bytes;
  std::string output(longest_character * (bytes.size() + 1), '\0');
  char* next_input = input.data();
  char* next_output = output.data();
  std::size_t left = input.size();
  std::size_t room = output.size();
  if (iconv(converter.get(), &next_input, &left, &next_output, &room) != 0) return std::nullopt;
  return output.substr(0, output.size() - room);
}

/// Whether the bytes are UTF-8 by more than chance, as they are once `fix` has converted them from `named`. To decode
/// such a file again would ruin its text.
bool is_evidently_utf8(const Utf8Reading& reading, const std::string& named) {
  // Text in these is full of zeros or escapes.
  if (named.starts_with("UTF-") || contains(named, "ucs") || contains(named, "2022")) return !reading.has_controls;
  // In any other, ASCII is the same as in UTF-8.
  if (reading.characters.empty() || reading.characters.size() == Utf8Reading::many_characters) return true;
  std::string text;
  for (const std::string& character : reading.characters) text += character;
  // Punctuation, symbols and the scripts of East Asia take three or four bytes, which seldom fit together by chance.
  if (*reading.characters.rbegin() >= "\u2000") return true;
  const auto as_named = converted(text, named, "utf-8");
  if (!as_named) return true;
  if (!converted(text, "utf-8", named)) return false;
  // It could be the result of a conversion. With one byte for a character, the other reading is such as "Ã©". With two,
  // it is a character or two that are as likely as a lone "è".
  const auto length = static_cast<std::size_t>(std::ranges::count_if(*as_named, std::not_fn(is_continuation)));
  return length > reading.characters.size() || reading.characters.size() > 2 || reading.touches_ascii_word;
}

/// Without a mark, UTF-16 shows in the zero halves of its ASCII characters.
std::string unmarked_utf16(std::string_view head) {
  std::array<std::size_t, 2> zeros{};
  for (std::size_t i = 0; i < head.size(); ++i) zeros.at(i % 2) += head[i] == '\0' ? 1 : 0;
  if (zeros[1] > head.size() / 8 && zeros[0] * 4 < zeros[1]) return "UTF-16LE";
  if (zeros[0] > head.size() / 8 && zeros[1] * 4 < zeros[0]) return "UTF-16BE";
  return "";
}

/// The encoding of a file without a byte-order mark; empty for UTF-8.
std::string unmarked_encoding(const File& file, std::string_view head, const std::string& given) {
  std::string guessed = unmarked_utf16(head);
  if (given.empty()) return guessed;
  if (given.starts_with(utf8_first)) {
    if (!guessed.empty() || read_as_utf8(file)) return guessed;
    return unmarked_encoding(file, head, given.substr(utf8_first.size()));
  }
  const std::string named = iconv_name(given);
  if (named == "utf-8") return {};
  if (const auto reading = read_as_utf8(file); reading && is_evidently_utf8(*reading, named)) return {};
  if (named == "UTF-16" && !guessed.empty()) return guessed;
  return named.starts_with("UTF-") ? named : given;
}

}  // namespace

TextReader::TextReader(File file, const std::string& fallback) : file_(std::move(file)) {
  static constexpr std::array marks{
      std::pair{"\xef\xbb\xbf"sv, ""},         std::pair{"\xff\xfe\0\0"sv, "UTF-32LE"},
      std::pair{"\0\0\xfe\xff"sv, "UTF-32BE"}, std::pair{"\xff\xfe"sv, "UTF-16LE"},
      std::pair{"\xfe\xff"sv, "UTF-16BE"},
  };
  const std::string head = read_chunk(file_, 0, 512);
  const auto* mark = std::ranges::find_if(marks, [&](const auto& known) { return head.starts_with(known.first); });
  if (mark != marks.end()) {
    encoding_ = {mark->second, true};
    offset_ = mark->first.size();
  } else {
    encoding_.name = unmarked_encoding(file_, head, fallback);
  }
  if (encoding_.name.empty()) return;
  converter_ = open_converter(encoding_.name);
  if (!converter_) fail("cannot read {}: this system does not know the encoding {}", file_.name(), encoding_.name);
}

bool TextReader::read_more(std::string& text) {
  const std::uint64_t size = file_.size();
  if (offset_ >= size) return false;
  std::string bytes = read_chunk(file_, offset_, std::min<std::uint64_t>(chunk_size, size - offset_));
  if (bytes.empty()) return false;
  offset_ += bytes.size();
  if (!converter_) {
    text += bytes;
    return true;
  }
  const std::size_t unit = encoding_.name.starts_with("UTF-32") ? 4 : encoding_.name.starts_with("UTF-16") ? 2 : 1;
  const std::size_t left = convert(converter_.get(), std::move(bytes), unit, text);
  if (offset_ < size) {
    offset_ -= left;
  } else if (left > 0) {
    text += invalid_byte;
  }
  return true;
}

Text read_text(const std::string& path, std::size_t limit, const std::string& fallback) {
  File file = File::open(path);
  const std::uint64_t size = file.size();
  if (size > limit) fail("cannot read {}: it has {}, and the limit is {}", path, byte_size(size), byte_size(limit));
  TextReader reader(std::move(file), fallback);
  Text text{.encoding = reader.encoding()};
  while (reader.read_more(text.utf8)) {
  }
  return text;
}

bool is_known_encoding(const std::string& name) {
  const std::string legacy = name.starts_with(utf8_first) ? name.substr(utf8_first.size()) : name;
  return !contains(legacy, ",") && open_converter(legacy) != nullptr;
}

std::string legacy_readings(std::string_view bytes) {
  const auto* first = std::ranges::find_if(bytes, [](char c) { return static_cast<unsigned char>(c) >= 0x80; });
  std::size_t begin = first - bytes.begin();
  const std::size_t earliest = begin - std::min<std::size_t>(begin, 12);
  while (begin > earliest && !contains(" \",;\t", bytes.substr(begin - 1, 1))) --begin;
  const std::string_view sample =
      bytes.substr(begin, std::min<std::size_t>(bytes.find_first_of("\",;\t", begin) - begin, 24));

  std::vector<std::string> readings;
  for (const char* name : {"cp1252", "cp949", "cp932", "gbk", "cp1251"}) {
    std::string text;
    const auto converter = open_converter(name);
    if (converter) convert(converter.get(), std::string(sample), 1, text);
    if (!text.empty() && is_utf8(text)) readings.push_back(fmt::format("{} in {}", quote(text), name));
  }
  return join(readings, ", ");
}

}  // namespace datavet
