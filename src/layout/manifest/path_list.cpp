#include "layout/manifest/path_list.hpp"

#include <algorithm>
#include <optional>
#include <unordered_set>

#include "layout/pairs/pairs.hpp"
#include "layout/text_faults.hpp"
#include "listing/file_kinds.hpp"
#include "parse/line_window.hpp"
#include "util/hash.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet {
namespace {

const Rule blank_line{{
    .id = "list-blank-line",
    .topic = Topic::manifests,
    .severity = Severity::warning,
    .finds = "A blank line in a list of paths and labels.",
    .effect = "A loader that splits each line into a path and a label crashes.",
    .cure = "Remove the line, or use the corrected copy in clean/.",
}};

constexpr std::string_view blanks = " \t";

/// The two parts of a line, without the spaces around them.
struct Fields {
  std::string_view path;
  std::string_view rest;
};

/// A path may have spaces in it, so it ends with the first word that has the extension of an image. Without such a
/// word, the last word is the label.
Fields fields_of(std::string_view line) {
  line = trim(line);
  std::size_t end = line.find_first_of(blanks);
  while (end != std::string_view::npos && !has_image_name(line.substr(0, end)))
    end = line.find_first_of(blanks, end + 1);
  if (end == std::string_view::npos && !has_image_name(line)) end = line.find_last_of(blanks);
  if (end == std::string_view::npos) return {line, {}};
  return {trim(line.substr(0, end)), trim(line.substr(end))};
}

ListForm form_of_line(std::string_view line) {
  constexpr std::ptrdiff_t most_spaces_in_class = 2;
  const auto [path, rest] = fields_of(line);
  if (!has_image_name(path) || path.find_first_of("\t;|\"") != std::string_view::npos) return ListForm::none;
  // CUB-200 has a number before each path.
  if (rest.empty()) return parse_integer(path.substr(0, path.find(' '))) ? ListForm::none : ListForm::bare;
  if (has_image_name(rest)) return fields_of(rest).rest.empty() ? ListForm::second_paths : ListForm::none;
  const auto words = split(rest, ' ');
  const bool has_several_numbers = words.size() > 1 && std::ranges::any_of(words, [](std::string_view word) {
                                     return parse_real(word).has_value();
                                   });
  const bool is_label = rest.find_first_of("\t,;|[{") == std::string_view::npos && !has_several_numbers &&
                        std::ranges::count(rest, ' ') <= most_spaces_in_class;
  return is_label ? ListForm::labels : ListForm::none;
}

class ListRows : public RowStream {
 public:
  explicit ListRows(const Manifest& manifest) : manifest_(manifest), window_(manifest.open_text()) {}

  std::optional<Frame> next() override {
    kept = {};
    while (window_.has(0)) {
      Frame row{.line = window_.line(), .offset = window_.offset()};
      const std::size_t size = window_.line_end(max_record_bytes);
      row.text = window_.view(size);
      row.too_long = size == max_record_bytes;
      window_.skip_line();
      const std::size_t line_break = window_.line_break_at(0);
      row.line_ending = line_break == 2 ? "\r\n" : "\n";
      window_.consume(line_break);
      if (!trim(row.text).empty()) return row;
      blank_lines_.add(row.line);
      if (manifest_.keeps_text_between_rows()) kept.lines += row.text + row.line_ending;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::uint64_t bytes_read() const override { return window_.bytes_read(); }

  void report_oddities(Findings& findings) const override {
    report_encoding(findings, window_.encoding(), manifest_.path);
    report_passed_over(findings, blank_line, blank_lines_, "blank line", manifest_.path);
  }

 private:
  const Manifest& manifest_;
  LineWindow window_;
  Occurrences blank_lines_;
};

class ListHistory : public History {
 public:
  using History::History;

  [[nodiscard]] bool has_rows_in_split_lists() const override { return true; }
};

class PathList : public Manifest {
 public:
  PathList(const FileTree& tree, std::string_view relative, const std::string& fallback)
      : Manifest(tree, relative, fallback), form_(list_form_of(tree, relative)) {
    const Excerpt excerpt = read_excerpt(tree, relative);
    for (const std::string_view line : first_lines(excerpt.start)) {
      const auto [first, second] = fields_of(line);
      if (are_input_and_target(first, second)) second_column_ = "target_path";
      if (!first.starts_with('/') || source.is_file(std::string(first))) continue;
      const auto is_under = [&](std::string_view folder) {
        return tree.file(join_path(folder, first.substr(1))) != nullptr;
      };
      starts_paths_with_slash_ = starts_paths_with_slash_ || is_under("") || is_under(parent_of(relative));
    }
  }

  [[nodiscard]] std::string_view format() const override { return "list"; }
  [[nodiscard]] std::unique_ptr<RowStream> rows() const override { return std::make_unique<ListRows>(*this); }
  [[nodiscard]] bool is_past_first_block(const Frame& /*row*/, std::uint64_t /*number*/) const override {
    return false;
  }
  [[nodiscard]] std::unique_ptr<History> history(const FileTree& tree,
                                                 const std::string& named_encoding) const override {
    return std::make_unique<ListHistory>(tree, named_encoding);
  }
  [[nodiscard]] bool keeps_text_between_rows() const override { return !mends(blank_line); }

  void parse(Sample& sample) const override {
    sample.syntax = Syntax::text;
    sample.broken = sample.broken || report_undecodable(sample.findings, sample.record);
    if (sample.broken) return;
    const auto [image, rest] = fields_of(sample.record);
    const auto add = [&](std::string_view key, std::string_view text, bool is_path) {
      if (is_path && starts_paths_with_slash_ && text.starts_with('/')) text.remove_prefix(1);
      const std::size_t begin = text.empty() ? 0 : text.data() - sample.record.data();
      Value value = untyped_value(std::string(text), span_between(begin, begin + text.size()));
      value.key = key;
      sample.row.items.push_back(std::move(value));
    };
    sample.row.kind = Value::Kind::object;
    add("path", image, true);
    if (form_ == ListForm::second_paths) {
      add(second_column_, rest, true);
    } else if (form_ == ListForm::labels || !rest.empty()) {
      add("label", rest, false);
    }
  }

 private:
  ListForm form_;
  std::string_view second_column_ = "mask_path";
  /// The lists of DeepLab and its heirs are joined to the root as strings, so their paths start with a slash.
  bool starts_paths_with_slash_ = false;
};

}  // namespace

ListForm list_form_of(const FileTree& tree, std::string_view path) {
  const Excerpt excerpt = read_excerpt(tree, path);
  const auto lines = first_lines(excerpt.start);
  // A first line that has cells and names no image is the header of a table.
  if (lines.empty() || (contains(lines.front(), "\t") && !has_image_name(fields_of(lines.front()).path)))
    return ListForm::none;
  for (const ListForm form : {ListForm::labels, ListForm::second_paths, ListForm::bare}) {
    if (2 * std::ranges::count(lines, form, form_of_line) > std::ssize(lines)) return form;
  }
  return ListForm::none;
}

std::unique_ptr<Manifest> open_path_list(const FileTree& tree, std::string_view path, const std::string& encoding) {
  return std::make_unique<PathList>(tree, path, encoding);
}

bool repeats_others(const Manifest& list, const std::vector<const Manifest*>& others) {
  std::unordered_set<std::uint64_t> lines;
  for (const Manifest* other : others) {
    const auto rows = other->rows();
    while (const auto row = rows->next()) lines.insert(hash64(trim(row->text)));
  }
  const auto rows = list.rows();
  while (const auto row = rows->next()) {
    if (!lines.contains(hash64(trim(row->text)))) return false;
  }
  return true;
}

}  // namespace datavet
