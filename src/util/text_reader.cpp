#include "util/text_reader.hpp"

#include <array>

#include "util/fail.hpp"
#include "util/text.hpp"

namespace datavet {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t read_size = 128 << 10;
constexpr char invalid_byte = '\xff';

/// Whether the file is ASCII without the zero bytes of UTF-16 or the escapes of ISO 2022. --encoding covers all of a
/// dataset's files, and one like this must not be reported as "not UTF-8": every loader reads it.
bool is_plain_ascii(const InputFile& file) {
  const std::uint64_t size = file.size();
  for (std::uint64_t offset = 0; offset < size; offset += read_size) {
    const std::string bytes = file.bytes_at(offset, std::min<std::uint64_t>(read_size, size - offset));
    if (!is_ascii(bytes) || contains(bytes, "\0"sv) || contains(bytes, "\x1b")) return false;
  }
  return true;
}

}  // namespace

TextReader::TextReader(std::unique_ptr<InputFile> file, const std::string& named_encoding) : file_(std::move(file)) {
  static constexpr std::array marks{
      std::pair{"\xef\xbb\xbf"sv, ""},         std::pair{"\xff\xfe\0\0"sv, "UTF-32LE"},
      std::pair{"\0\0\xfe\xff"sv, "UTF-32BE"}, std::pair{"\xff\xfe"sv, "UTF-16LE"},
      std::pair{"\xfe\xff"sv, "UTF-16BE"},
  };
  const std::string head = file_->bytes_at(0, 4);
  const auto* mark = std::ranges::find_if(marks, [&](const auto& known) { return head.starts_with(known.first); });
  if (mark != marks.end()) {
    encoding_ = {mark->second, true};
    offset_ = mark->first.size();
  } else if (!named_encoding.empty()) {
    const std::string name = iconv_name(named_encoding);
    if (name != "utf-8" && !is_plain_ascii(*file_)) encoding_.name = name.starts_with("UTF-") ? name : named_encoding;
  }
  if (encoding_.name.empty()) return;
  converter_ = Converter(encoding_.name, "utf-8");
  if (!converter_) fail("cannot read {}: this system does not know the encoding {}", file_->name(), encoding_.name);
}

bool TextReader::read_more(std::string& text) {
  const std::uint64_t size = file_->size();
  if (offset_ >= size) return false;
  const std::string bytes = file_->bytes_at(offset_, std::min<std::uint64_t>(read_size, size - offset_));
  if (bytes.empty()) return false;
  offset_ += bytes.size();
  if (!converter_) {
    text += bytes;
    return true;
  }
  const std::size_t unit = encoding_.name.starts_with("UTF-32") ? 4 : encoding_.name.starts_with("UTF-16") ? 2 : 1;
  std::string_view rest = bytes;
  while (!converter_.convert(rest, text)) {
    text += invalid_byte;
    rest.remove_prefix(std::min(unit, rest.size()));
  }
  if (offset_ < size) {
    // The last character may be cut off by the end of the chunk, so it is read again with the next one.
    offset_ -= rest.size();
  } else {
    converter_.finish(text);
    if (!rest.empty()) text += invalid_byte;
  }
  return true;
}

Text read_text(std::unique_ptr<InputFile> file, std::size_t limit, const std::string& named_encoding) {
  const std::string& path = file->name();
  const std::uint64_t size = file->size();
  if (size > limit) fail("cannot read {}: it has {}, and the limit is {}", path, byte_size(size), byte_size(limit));
  TextReader reader(std::move(file), named_encoding);
  Text text{.encoding = reader.encoding()};
  while (reader.read_more(text.utf8)) {
  }
  return text;
}

bool is_known_encoding(const std::string& name) {
  // glibc ignores commas in a name, and would take "utf-8," for UTF-8.
  return !contains(name, ",") && Converter(name, "utf-8");
}

}  // namespace datavet
