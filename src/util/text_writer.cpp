#include "util/text_writer.hpp"

#include <cstdio>

#include "util/converter.hpp"
#include "util/fail.hpp"

namespace datavet {
namespace {

/// Returns false if the encoding lacks one of the file's characters.
bool copy_converted(const File& from, const Encoding& encoding, BufferedFile& to) {
  constexpr std::size_t chunk_size = 128 << 10;
  Converter converter("utf-8", encoding.name.empty() ? "utf-8" : encoding.name);
  if (!converter) return false;
  std::string pending = encoding.has_bom ? "\xef\xbb\xbf" : "";
  std::string chunk(chunk_size, '\0');
  for (std::uint64_t offset = 0;; offset += chunk_size) {
    const std::size_t size = from.read_at(offset, chunk.data(), chunk_size);
    const bool is_last = size < chunk_size;
    pending.append(chunk, 0, size);
    std::string_view rest = pending;
    std::string converted;
    if (encoding.name.empty()) {
      converted = std::exchange(rest, "");
    } else if (!converter.convert(rest, converted)) {
      return false;
    }
    if (is_last) converter.finish(converted);
    to.write(converted);
    if (is_last) return rest.empty();
    pending.erase(0, pending.size() - rest.size());
  }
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
