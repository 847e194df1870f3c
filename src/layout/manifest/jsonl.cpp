#include <optional>
#include <vector>

#include "layout/manifest/manifest.hpp"
#include "layout/text_faults.hpp"
#include "parse/json.hpp"
#include "util/fail.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet {
namespace {

const Rule line_layout{{
    .id = "jsonl-line-layout",
    .topic = Topic::manifests,
    .severity = Severity::error,
    .finds = "A JSONL file with blank lines, an object that spans several lines, or several objects on one line.",
    .effect = "Hugging Face reads the file, but a loop that calls json.loads on each line crashes.",
    .cure = "Write one object on each line, or use the corrected copy in clean/.",
}};

const Rule json_array{{
    .id = "jsonl-is-array",
    .topic = Topic::manifests,
    .severity = Severity::error,
    .finds = "A .jsonl file that holds one JSON array.",
    .effect = "{loader} expects one object on each line, and crashes.",
    .cure = "Write one object on each line, or use the converted copy in clean/.",
}};

const Rule stray_text{{
    .id = "jsonl-stray-text",
    .topic = Topic::manifests,
    .severity = Severity::error,
    .finds = "Comments, byte-order marks, or stray or missing commas between rows; rows outside the file's array; or a "
             "raw tab or other control character in a string.",
    .effect = "The file is not valid JSON, so {loader} crashes on it.",
    .cure = "Correct the text between the rows or escape the control character, or use the corrected copy in clean/.",
}};

const Rule unclosed_array{{
    .id = "manifest-cut-off",
    .topic = Topic::manifests,
    .severity = Severity::error,
    .finds = "A truncated manifest: its JSON array of rows is never closed.",
    .effect = "{loader} crashes, and an unknown number of rows is lost.",
    .cure = "Copy or export the file again.",
}};

/// The offset of the opening quote of the member's key.
std::uint32_t start_of_member(std::string_view record, const Value& member) {
  std::size_t quote = record.rfind('"', member.span.begin - 1);
  do {
    quote = record.rfind('"', quote - 1);
  } while (record[quote - 1] == '\\');
  return static_cast<std::uint32_t>(quote);
}

std::string rearranged(const std::string& record, const Value& row, const Rearrangement& rearrangement) {
  std::vector<Edit> edits;
  for (const std::string& name : rearrangement.renamed) {
    const Value* member = row.find(name);
    if (member == nullptr) continue;
    const std::string key = json_quote(name + std::string(Rearrangement::renamed_suffix)) + ": ";
    edits.push_back({{start_of_member(record, *member), member->span.begin}, key});
  }
  const Value* file_name = row.find("file_name");
  if (rearrangement.file_name_first && file_name != nullptr && file_name != &row.items.front()) {
    const Span member{start_of_member(record, *file_name), file_name->span.end};
    edits.push_back({{row.span.begin, row.span.begin + 1}, fmt::format("{{{}, ", member.of(record))});
    edits.push_back({member, "", Edit::Kind::removal});
  }
  return apply_edits(record, std::move(edits), Syntax::json);
}

void map_spans(Value& value, const std::vector<std::uint32_t>& places) {
  value.span = {places[value.span.begin], places[value.span.end]};
  for (Value& item : value.items) map_spans(item, places);
}

/// Parses a record that has raw control characters in its strings. The spans refer to the unescaped record.
ParsedJson parse_with_controls(std::string_view record) {
  const std::string escaped = escape_controls(record);
  std::vector<std::uint32_t> places;  // For each byte of `escaped`, where it comes from.
  for (std::uint32_t at = 0; at < record.size(); ++at) {
    const bool is_escaped = escaped[places.size()] != record[at];
    const std::size_t escape_size = record[at] == '\t' ? 2 : 6;
    places.insert(places.end(), is_escaped ? escape_size : 1, at);
  }
  places.push_back(static_cast<std::uint32_t>(record.size()));
  ParsedJson json = parse_json(escaped);
  if (json.error.empty()) map_spans(json.value, places);
  return json;
}

/// Selects the parts of the text between two rows that are kept in clean/. `follows_row` is false before the first row,
/// and `leads_to_row` is false after the last.
BetweenRows what_stays(const Manifest& manifest, std::string_view text, bool follows_row, bool leads_to_row) {
  const bool keeps_layout = !manifest.mends(line_layout);
  const bool keeps_strays = !manifest.mends(stray_text);
  BetweenRows kept;
  for (bool is_on_last_line = follows_row; !text.empty() || is_on_last_line; is_on_last_line = false) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    const std::string_view line_break = text.substr(0, text.starts_with("\r\n") ? 2 : 1);
    text.remove_prefix(line_break.size());
    const bool is_blank = trim(line).empty();
    if (is_on_last_line) kept.share_line = keeps_layout && leads_to_row && line_break.empty();
    if (!(is_blank ? keeps_layout : keeps_strays)) continue;
    if (is_on_last_line) {
      kept.after_last = line;
    } else if (line_break.empty() && leads_to_row) {
      kept.before_next = trim(line);  // A row has its own indent.
    } else {
      kept.lines.append(line).append(line_break);
    }
  }
  return kept;
}

class JsonlRows : public RowStream {
 public:
  explicit JsonlRows(const Manifest& manifest)
      : manifest_(manifest), path_(manifest.path), framer_(manifest.open_text()) {
    if (manifest.keeps_text_between_rows()) behind_.emplace(manifest.open_text());
  }

  std::optional<Frame> next() override {
    std::optional<Frame> row = framer_.next();
    if (!behind_) return row;
    const std::uint64_t row_end = framer_.window().offset();
    const std::size_t between = (row ? row->offset : row_end) - behind_->offset();
    const std::size_t with_row = row_end - behind_->offset();
    if (with_row > 0 && !behind_->has(with_row - 1))
      fail("{} changed while it was read", display_path(manifest_.absolute));
    kept = what_stays(manifest_, behind_->view(between), behind_->offset() > 0, row.has_value());
    behind_->consume(with_row);
    return row;
  }

  [[nodiscard]] std::uint64_t bytes_read() const override { return framer_.window().bytes_read(); }

  void report_oddities(Findings& findings) const override {
    const JsonLinesOddities& found = framer_.oddities();
    report_encoding(findings, framer_.window().encoding(), path_);
    if (found.array.count > 0 && is_json_lines(path_)) {
      report(findings, json_array, "the file is a JSON array, not JSON Lines")
          .at(path_, found.array.first_line)
          .cured();
    }
    if (found.unclosed_array.count > 0) {
      report(findings, unclosed_array, "the array is truncated: its closing bracket is missing")
          .at(path_, found.unclosed_array.first_line);
    }
    // A file that is one array is parsed whole, so it may have blank lines anywhere.
    if (!manifest_.is_array_file) report_passed_over(findings, line_layout, found.blank_lines, "blank line", path_);
    report_passed_over(findings, line_layout, found.shared_lines, "multi-line or same-line object", path_);
    report_passed_over(findings, stray_text, found.comments, "comment", path_);
    report_passed_over(findings, stray_text, found.commas, "stray comma", path_);
    report_passed_over(findings, stray_text, found.missing_commas, "missing comma", path_);
    if (found.beside_array.count > 0 && !is_json_lines(path_)) {
      report(findings, stray_text, "the file has {} outside its first array", counted(found.beside_array.count, "row"))
          .at(path_, found.beside_array.first_line)
          .advise("Put all rows in one array, or use the corrected copy in clean/.")
          .cured();
    }
    report_passed_over(findings, stray_text, found.inner_boms, "inner byte-order mark", path_);
  }

 private:
  const Manifest& manifest_;
  std::string path_;
  JsonLinesFramer framer_;
  /// A second reader that stays at the end of the previous row, to read the text that the framer skips.
  std::optional<LineWindow> behind_;
};

class JsonlManifest : public Manifest {
 public:
  JsonlManifest(const FileTree& tree, std::string_view relative, const std::string& fallback)
      : Manifest(tree, relative, fallback) {
    JsonLinesFramer framer(open_text());
    framer.next();
    holds_array_ = framer.oddities().array.count > 0;
    is_array_file = holds_array_ && !is_json_lines(path);
  }

  [[nodiscard]] std::string_view format() const override { return "jsonl"; }
  [[nodiscard]] std::unique_ptr<RowStream> rows() const override { return std::make_unique<JsonlRows>(*this); }
  [[nodiscard]] bool is_past_first_block(const Frame& row, std::uint64_t /*number*/) const override {
    return row.offset > (10 << 20);
  }
  [[nodiscard]] std::unique_ptr<History> history(const FileTree& tree,
                                                 const std::string& named_encoding) const override {
    return std::make_unique<JsonHistory>(tree, named_encoding);
  }

  [[nodiscard]] bool keeps_text_between_rows() const override {
    return !holds_array_ && !(mends(line_layout) && mends(stray_text));
  }
  [[nodiscard]] bool stays_array() const override { return is_array_file || (holds_array_ && !mends(json_array)); }

  void parse(Sample& sample) const override {
    sample.syntax = Syntax::json;
    sample.broken = sample.broken || report_undecodable(sample.findings, sample.record);
    if (sample.broken) return;
    const bool needs_one_line = holds_array_ ? !stays_array() : mends(line_layout);
    if (needs_one_line && (contains(sample.record, "\n") || contains(sample.record, "\r")))
      mend_record(sample, on_one_line(sample.record));

    ParsedJson json = parse_json(sample.record);
    if (!json.error.empty() && parse_with_controls(sample.record).error.empty()) {
      report(sample.findings, stray_text, "{}", json.error).cured();
      if (mends(stray_text)) mend_record(sample, escape_controls(sample.record));
      json = parse_with_controls(sample.record);
    }
    if (!json.error.empty()) {
      report_malformed(sample, json.error);
    } else if (!json.value.is(Value::Kind::object)) {
      report_malformed(sample, fmt::format("it is {}, not an object", describe(json.value.kind)));
    } else if (!json.repeated_key.empty()) {
      report_malformed(sample, fmt::format("it has the key {} twice", quote(json.repeated_key)));
    } else if (rearrangement.file_name_first || !rearrangement.renamed.empty()) {
      mend_record(sample, rearranged(sample.record, json.value, rearrangement));
      sample.row = (mends(stray_text) ? parse_json(sample.record) : parse_with_controls(sample.record)).value;
    } else {
      sample.row = std::move(json.value);
    }
  }

 private:
  bool holds_array_ = false;
};

}  // namespace

std::unique_ptr<Manifest> open_jsonl(const FileTree& tree, std::string_view path, const std::string& encoding) {
  return std::make_unique<JsonlManifest>(tree, path, encoding);
}

bool is_json_lines(std::string_view path) { return is_one_of(extension_of(path), {"jsonl", "ndjson"}); }

}  // namespace datavet
