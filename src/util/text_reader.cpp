#include "util/text_reader.hpp"

#include <iconv.h>

#include <array>
#include <vector>

#include "util/converter.hpp"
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

std::shared_ptr<void> open_decoder(const std::string& name) { return open_converter("utf-8", name); }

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

std::string read_chunk(const InputFile& file, std::uint64_t offset, std::size_t size) {
  std::string bytes(size, '\0');
  bytes.resize(file.read_at(offset, bytes.data(), size));
  return bytes;
}

/// Whether the whole file, taken in pieces that end between characters of UTF-8, passes the test.
bool all_of_text(const InputFile& file, bool (*passes)(std::string_view)) {
  for (std::uint64_t offset = 0;;) {
    std::string bytes = read_chunk(file, offset, chunk_size);
    if (bytes.size() < chunk_size) return passes(bytes);
    // Leave the last character, which may be cut, to the next round.
    std::size_t end = bytes.size() - 1;
    while (end > bytes.size() - longest_character && (bytes[end] & 0xc0) == 0x80) --end;
    if (!passes(std::string_view(bytes).substr(0, end))) return false;
    offset += end;
  }
}

/// With no zeros or escapes, as UTF-16 and ISO 2022 have, ASCII needs no converting.
bool is_plain_ascii(std::string_view text) {
  return is_ascii(text) && text.find_first_of(std::string_view("\0\x1b", 2)) == std::string_view::npos;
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
std::string unmarked_encoding(const InputFile& file, std::string_view head, const std::string& given) {
  std::string guessed = unmarked_utf16(head);
  if (given.empty()) return guessed;
  if (given.starts_with(utf8_first)) {
    if (!guessed.empty() || all_of_text(file, is_utf8)) return guessed;
    return unmarked_encoding(file, head, given.substr(utf8_first.size()));
  }
  const std::string named = iconv_name(given);
  if (named == "utf-8" || all_of_text(file, is_plain_ascii)) return {};
  if (named == "UTF-16" && !guessed.empty()) return guessed;
  return named.starts_with("UTF-") ? named : given;
}

}  // namespace

TextReader::TextReader(std::unique_ptr<InputFile> file, const std::string& fallback) : file_(std::move(file)) {
  static constexpr std::array marks{
      std::pair{"\xef\xbb\xbf"sv, ""},         std::pair{"\xff\xfe\0\0"sv, "UTF-32LE"},
      std::pair{"\0\0\xfe\xff"sv, "UTF-32BE"}, std::pair{"\xff\xfe"sv, "UTF-16LE"},
      std::pair{"\xfe\xff"sv, "UTF-16BE"},
  };
  const std::string head = read_chunk(*file_, 0, 512);
  const auto* mark = std::ranges::find_if(marks, [&](const auto& known) { return head.starts_with(known.first); });
  if (mark != marks.end()) {
    encoding_ = {mark->second, true};
    offset_ = mark->first.size();
  } else {
    encoding_.name = unmarked_encoding(*file_, head, fallback);
  }
  if (encoding_.name.empty()) return;
  converter_ = open_decoder(encoding_.name);
  if (!converter_) fail("cannot read {}: this system does not know the encoding {}", file_->name(), encoding_.name);
}

bool TextReader::read_more(std::string& text) {
  const std::uint64_t size = file_->size();
  if (offset_ >= size) return false;
  std::string bytes = read_chunk(*file_, offset_, std::min<std::uint64_t>(chunk_size, size - offset_));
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

Text read_text(std::unique_ptr<InputFile> file, std::size_t limit, const std::string& fallback) {
  const std::string& path = file->name();
  const std::uint64_t size = file->size();
  if (size > limit) fail("cannot read {}: it has {}, and the limit is {}", path, byte_size(size), byte_size(limit));
  TextReader reader(std::move(file), fallback);
  Text text{.encoding = reader.encoding()};
  while (reader.read_more(text.utf8)) {
  }
  return text;
}

bool is_known_encoding(const std::string& name) {
  const std::string legacy = name.starts_with(utf8_first) ? name.substr(utf8_first.size()) : name;
  return !contains(legacy, ",") && open_decoder(legacy) != nullptr;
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
    const auto converter = open_decoder(name);
    if (converter) convert(converter.get(), std::string(sample), 1, text);
    if (!text.empty() && is_utf8(text)) readings.push_back(fmt::format("{} in {}", quote(text), name));
  }
  return join(readings, ", ");
}

}  // namespace datavet
