#include "util/text_writer.hpp"

#include <iconv.h>

#include <array>
#include <cerrno>
#include <cstdio>

#include "util/converter.hpp"
#include "util/fail.hpp"

namespace datavet {
namespace {

/// Writes what it can of `text`, and leaves in it a character that is cut off. False if one cannot be converted.
bool write_converted(void* converter, std::string& text, BufferedFile& file) {
  char* input = text.data();
  std::size_t left = text.size();
  std::array<char, 4096> buffer{};
  while (left > 0) {
    char* output = buffer.data();
    std::size_t room = buffer.size();
    const bool stopped = iconv(converter, &input, &left, &output, &room) == static_cast<std::size_t>(-1);
    const int cause = errno;
    file.write({buffer.data(), buffer.size() - room});
    if (stopped && cause == EILSEQ) return false;
    if (stopped && cause == EINVAL) break;
  }
  text.erase(0, text.size() - left);
  return true;
}

/// Some converters hold a character back, or end with an escape.
void write_ending(void* converter, BufferedFile& file) {
  std::array<char, 32> buffer{};
  char* output = buffer.data();
  std::size_t room = buffer.size();
  iconv(converter, nullptr, nullptr, &output, &room);
  file.write({buffer.data(), buffer.size() - room});
}

bool copy_converted(const File& from, const Encoding& encoding, BufferedFile& to) {
  constexpr std::size_t chunk_size = 128 << 10;
  const auto converter = encoding.name.empty() ? nullptr : open_converter(encoding.name, "utf-8");
  if (!encoding.name.empty() && !converter) return false;
  std::string text = encoding.has_bom ? "\xef\xbb\xbf" : "";
  std::string chunk(chunk_size, '\0');
  for (std::uint64_t offset = 0;; offset += chunk_size) {
    const std::size_t size = from.read_at(offset, chunk.data(), chunk_size);
    text.append(chunk, 0, size);
    if (!converter) {
      to.write(text);
      text.clear();
    } else if (!write_converted(converter.get(), text, to)) {
      return false;
    }
    if (size < chunk_size) break;
  }
  if (converter) write_ending(converter.get(), to);
  return text.empty();
}

}  // namespace

void save_in_encoding(const std::string& path, const Encoding& encoding) {
  if (encoding.name.empty() && !encoding.has_bom) return;
  const std::string converted = path + ".datavet-encoded";
  BufferedFile file(File::create(converted));
  const bool is_whole = copy_converted(File::open(path), encoding, file);
  file.close();
  const int result = is_whole ? std::rename(converted.c_str(), path.c_str()) : std::remove(converted.c_str());
  if (result != 0) fail_errno("write", path);
}

}  // namespace datavet
