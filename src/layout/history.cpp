#include "layout/history.hpp"

#include "util/hash.hpp"
#include "util/text.hpp"
#include "util/text_reader.hpp"

namespace datavet {
namespace {

std::string first_line(std::unique_ptr<InputFile> file, const std::string& encoding) {
  std::string start;
  TextReader(std::move(file), encoding).read_more(start);
  return start.substr(0, start.find_first_of("\r\n"));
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

}  // namespace datavet
