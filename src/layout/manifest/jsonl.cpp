#include "layout/manifest/manifest.hpp"
#include "layout/text_faults.hpp"
#include "parse/json.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet {
namespace {

const Rule line_layout{{
    .id = "jsonl-line-layout",
    .topic = Topic::manifests,
    .severity = Severity::error,
    .finds = "Blank lines, or objects that span lines or share one.",
    .effect = "Hugging Face reads them; a loop that calls json.loads on each line crashes.",
    .cure = "Write one object on each line; clean/ does.",
}};

const Rule json_array{{
    .id = "jsonl-is-array",
    .topic = Topic::manifests,
    .severity = Severity::error,
    .finds = "A .jsonl file that holds one JSON array.",
    .effect = "{loader} expects one object on each line, and crashes.",
    .cure = "Write one object on each line; clean/ does.",
}};

const Rule stray_text{{
    .id = "jsonl-stray-text",
    .topic = Topic::manifests,
    .severity = Severity::error,
    .finds = "Comments, commas or byte-order marks between rows, or a raw tab or other control character in a string.",
    .effect = "That is not JSON, and {loader} crashes on it.",
    .cure = "Remove or escape it; clean/ does.",
}};

const Rule unclosed_array{{
    .id = "manifest-cut-off",
    .topic = Topic::manifests,
    .severity = Severity::error,
    .finds = "A JSON array of rows that is never closed.",
    .effect = "{loader} crashes, and an unknown number of rows is lost.",
    .cure = "Copy or export the file again.",
}};

bool promises_lines(std::string_view path) { return is_one_of(extension_of(path), {"jsonl", "ndjson"}); }

/// Where a member starts, with its key.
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

class JsonlRows : public RowStream {
 public:
  explicit JsonlRows(const Manifest& manifest)
      : path_(manifest.path), framer_(TextReader(File::open(manifest.absolute), manifest.encoding)) {}

  std::optional<Frame> next() override { return framer_.next(); }
  [[nodiscard]] std::uint64_t bytes_read() const override { return framer_.window().bytes_read(); }

  void report_oddities(Findings& findings) const override {
    const JsonLinesOddities& found = framer_.oddities();
    report_encoding(findings, framer_.window().encoding(), path_);
    if (found.array.count > 0 && promises_lines(path_)) {
      report(findings, json_array, "the file is a JSON array, not JSON Lines")
          .at(path_, found.array.first_line)
          .cured();
    }
    if (found.unclosed_array.count > 0) {
      report(findings, unclosed_array, "the array is cut off").at(path_, found.unclosed_array.first_line);
    }
    report_passed_over(findings, line_layout, found.blank_lines, "blank line", path_);
    report_passed_over(findings, line_layout, found.shared_lines, "multi-line or same-line object", path_);
    report_passed_over(findings, stray_text, found.comments, "comment", path_);
    report_passed_over(findings, stray_text, found.commas, "stray comma", path_);
    report_passed_over(findings, stray_text, found.inner_boms, "inner byte-order mark", path_);
  }

 private:
  std::string path_;
  JsonLinesFramer framer_;
};

class JsonlManifest : public Manifest {
 public:
  JsonlManifest(const FileTree& tree, std::string_view relative, const std::string& fallback)
      : Manifest(tree, relative, fallback) {
    if (promises_lines(path)) return;
    JsonLinesFramer framer(TextReader(File::open(absolute), encoding));
    framer.next();
    is_array_file = framer.oddities().array.count > 0;
  }

  [[nodiscard]] std::string_view format() const override { return "jsonl"; }
  [[nodiscard]] std::unique_ptr<RowStream> rows() const override { return std::make_unique<JsonlRows>(*this); }
  [[nodiscard]] bool is_past_first_block(const Frame& row, std::uint64_t /*number*/) const override {
    return row.offset > (10 << 20);
  }

  void parse(Sample& sample) const override {
    sample.syntax = Syntax::json;
    sample.broken = sample.broken || report_undecodable(sample.findings, sample.record);
    if (sample.broken) return;
    if (contains(sample.record, "\n") || contains(sample.record, "\r")) mend_record(sample, on_one_line(sample.record));

    ParsedJson json = parse_json(sample.record);
    if (!json.error.empty()) {
      std::string escaped = escape_controls(sample.record);
      if (ParsedJson again = parse_json(escaped); again.error.empty()) {
        report(sample.findings, stray_text, "{}", json.error).cured();
        mend_record(sample, std::move(escaped));
        json = std::move(again);
      }
    }
    if (!json.error.empty()) {
      report_malformed(sample, json.error);
    } else if (!json.value.is(Value::Kind::object)) {
      report_malformed(sample, fmt::format("it is {}, not an object", describe(json.value.kind)));
    } else if (!json.repeated_key.empty()) {
      report_malformed(sample, fmt::format("it has the key {} twice", quote(json.repeated_key)));
    } else if (rearrangement.file_name_first || !rearrangement.renamed.empty()) {
      mend_record(sample, rearranged(sample.record, json.value, rearrangement));
      sample.row = parse_json(sample.record).value;
    } else {
      sample.row = std::move(json.value);
    }
  }
};

}  // namespace

std::unique_ptr<Manifest> open_jsonl(const FileTree& tree, std::string_view path, const std::string& encoding) {
  return std::make_unique<JsonlManifest>(tree, path, encoding);
}

}  // namespace datavet
