#include "layout/history.hpp"

#include "parse/json_framer.hpp"
#include "util/hash.hpp"
#include "util/memory_file.hpp"
#include "util/text.hpp"
#include "util/text_reader.hpp"

namespace datavet {
namespace {

std::string first_line(std::unique_ptr<InputFile> file, const std::string& encoding) {
  std::string start;
  TextReader(std::move(file), encoding).read_more(start);
  return start.substr(0, start.find_first_of("\r\n"));
}

/// Indentation and the kind of line break do not count.
std::uint64_t hash_of_row(std::string_view row) {
  std::uint64_t hash = 0;
  for (const std::string_view line : split_lines(row)) hash = hash64(trim(line), hash);
  return hash;
}

std::vector<std::uint64_t> hashes_of_json_rows(std::unique_ptr<InputFile> file, const std::string& encoding) {
  JsonLinesFramer framer(TextReader(std::move(file), encoding));
  std::vector<std::uint64_t> hashes;
  while (const auto row = framer.next()) hashes.push_back(hash_of_row(row->text));
  return hashes;
}

}  // namespace

std::vector<std::uint64_t> History::old_pieces(const std::string& /*file*/, const OldCopy& old_copy) const {
  return pieces_of(read_text(old_copy.source.open(old_copy.path), SIZE_MAX, encoding_).utf8);
}

std::vector<std::uint64_t> History::pieces_of(std::string_view record) const {
  std::vector<std::uint64_t> pieces;
  for (const std::string_view line : split_lines(record)) pieces.push_back(hash64(trim(line)));
  return pieces;
}

std::vector<std::uint64_t> HistoryWithHeader::old_pieces(const std::string& file, const OldCopy& old_copy) const {
  if (first_line(old_copy.source.open(old_copy.path), encoding_) != first_line(tree_.open(file), encoding_)) return {};
  return History::old_pieces(file, old_copy);
}

std::vector<std::uint64_t> JsonHistory::old_pieces(const std::string& /*file*/, const OldCopy& old_copy) const {
  return hashes_of_json_rows(old_copy.source.open(old_copy.path), encoding_);
}

std::vector<std::uint64_t> JsonHistory::pieces_of(std::string_view record) const {
  if (!trim(record).starts_with('{')) return {hash_of_row(record)};
  // In a table of boxes, a record has several rows.
  return hashes_of_json_rows(std::make_unique<MemoryFile>("a record", std::string(record)), "");
}

}  // namespace datavet
