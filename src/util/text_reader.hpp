#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "util/file.hpp"

namespace datavet {

/// How a text file was saved.
struct Encoding {
  std::string name;  ///< Empty for UTF-8.
  bool has_bom = false;
};

/// Streams a text file as UTF-8 without a byte-order mark. UTF-16 and UTF-32 are recognised; a file that is not valid
/// UTF-8 is read as `fallback`, if that names an encoding. What cannot be decoded comes through as invalid UTF-8, so
/// the caller can name the line.
class TextReader {
 public:
  TextReader(std::unique_ptr<InputFile> file, const std::string& fallback);
  TextReader(File file, const std::string& fallback) : TextReader(std::make_unique<File>(std::move(file)), fallback) {}

  /// Appends some more text; false at the end of the file.
  bool read_more(std::string& text);

  [[nodiscard]] const Encoding& encoding() const { return encoding_; }
  [[nodiscard]] std::uint64_t bytes_read() const { return offset_; }

 private:
  std::unique_ptr<InputFile> file_;
  Encoding encoding_;
  std::shared_ptr<void> converter_;
  std::uint64_t offset_ = 0;
};

struct Text {
  std::string utf8;
  Encoding encoding;
};

/// The whole of a text file that has at most `limit` bytes.
Text read_text(std::unique_ptr<InputFile> file, std::size_t limit, const std::string& fallback = "");
inline Text read_text(const std::string& path, std::size_t limit, const std::string& fallback = "") {
  return read_text(open_input(path), limit, fallback);
}

bool is_known_encoding(const std::string& name);

/// How the first stretch of `bytes` that is not ASCII reads in common legacy encodings, for a person to choose from:
/// "'해변' in cp949, 'ÇØº¯' in cp1252".
std::string legacy_readings(std::string_view bytes);

}  // namespace datavet
