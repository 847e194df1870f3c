#include "parse/csv.hpp"

#include <numeric>

#include "layout/manifest/csv_dialect.hpp"
#include "layout/text_faults.hpp"
#include "parse/json.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet {
namespace {

const Rule csv_delimiter{{
    .id = "csv-delimiter",
    .topic = Topic::manifests,
    .severity = Severity::warning,
    .finds = "A .csv file with semicolons, tabs or bars between its cells.",
    .effect = "A reader that expects commas, as Hugging Face does, sees one column and crashes.",
    .cure = "Save it with commas; clean/ has a metadata.csv so.",
}};

const Rule csv_no_header{{
    .id = "csv-no-header",
    .topic = Topic::manifests,
    .severity = Severity::warning,
    .finds = "A CSV file whose first row is already data.",
    .effect = "A reader that expects a header, as Hugging Face does, loses that row and finds no columns.",
    .cure = "Add a header such as file_name,label; clean/ has one in a metadata.csv.",
}};

const Rule csv_header{{
    .id = "csv-header",
    .topic = Topic::manifests,
    .severity = Severity::error,
    .finds = "A column name that occurs twice, or that has spaces around it.",
    .effect = "{loader} does not find the column by its name, or takes the wrong one.",
    .cure = "Give each column a name of its own, without spaces around it.",
}};

const Rule csv_stray_row{{
    .id = "csv-stray-row",
    .topic = Topic::manifests,
    .severity = Severity::error,
    .finds = "A title above the header, the header again further down, or a row of empty cells.",
    .effect = "{loader} takes it for the header or for a sample, and fails.",
    .cure = "Remove the row; clean/ does.",
}};

const Rule csv_trailing_cells{{
    .id = "csv-trailing-cells",
    .topic = Topic::manifests,
    .severity = Severity::error,
    .finds = "A row that ends in more empty cells than the header has columns for.",
    .effect = "pandas, which Hugging Face uses, crashes or shifts every value by a column.",
    .cure = "Remove the trailing commas; clean/ does.",
}};

/// "0,5", as Excel writes a half where it separates cells with semicolons.
bool has_decimal_comma(std::string_view text) {
  const auto parts = split(text, ',');
  return parts.size() == 2 && parse_integer(parts[0]) && !parts[1].empty() && std::ranges::all_of(parts[1], is_digit);
}

/// Roboflow's table of one-hot labels has a space after each comma, which the code that reads such tables expects.
bool has_roboflow_spacing(std::string_view path) { return name_of(path) == "_classes.csv"; }

void move_spans(Value& value, std::optional<std::uint32_t> offset) {
  value.span = offset ? Span{value.span.begin + *offset, value.span.end + *offset} : Span{};
  for (Value& item : value.items) move_spans(item, offset);
}

Value value_of(const Cell& cell, std::string_view record, char delimiter) {
  Value value = untyped_value(cell.text, cell.span);
  if (delimiter == ';' && has_decimal_comma(cell.text)) {
    value.kind = Value::Kind::real;
    value.number = *parse_real(replace_all(cell.text, ",", "."));
  } else if (cell.text.starts_with('[') || cell.text.starts_with('{')) {
    ParsedJson json = parse_json(cell.text);
    if (!json.error.empty()) json = parse_json(replace_all(cell.text, "'", "\""));  // As pandas writes a list.
    if (!json.error.empty()) return value;
    // Items can be edited in place only if no quotes are involved.
    const bool verbatim = !contains(cell.text, "\"") && !contains(cell.text, "'");
    const std::uint32_t offset = cell.span.begin + (record[cell.span.begin] == '"' ? 1 : 0);
    move_spans(json.value, verbatim ? std::optional(offset) : std::nullopt);
    value.kind = json.value.kind;
    value.items = std::move(json.value.items);
  }
  return value;
}

class CsvRows : public RowStream {
 public:
  CsvRows(const Manifest& manifest, const CsvDialect& dialect)
      : manifest_(manifest), dialect_(dialect), window_(TextReader(File::open(manifest.absolute), manifest.encoding)) {}

  std::optional<Frame> next() override {
    const std::string nothing{dialect_.delimiter, ' ', '\t', '"', '\x1a'};
    while (auto row = next_csv_row(window_, dialect_.delimiter)) {
      if (row->text.find_first_not_of(nothing) == std::string::npos) {
        if (!trim(row->text).empty()) empty_rows_.add(row->line);
      } else if (row->line < dialect_.first_line || row->line == dialect_.header.line) {
        continue;
      } else if (row->text == dialect_.header.text || row->text == "\xef\xbb\xbf" + dialect_.header.text) {
        headers_.add(row->line);
      } else {
        return row;
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] std::uint64_t bytes_read() const override { return window_.bytes_read(); }

  void report_oddities(Findings& findings) const override {
    const std::string& path = manifest_.path;
    // Excel always writes a mark, and pandas always skips it.
    if (manifest_.is_metadata || !window_.encoding().name.empty()) report_encoding(findings, window_.encoding(), path);
    if (dialect_.delimiter != ',' && extension_of(path) == "csv") {
      const char* name = dialect_.delimiter == ';' ? "semicolons" : dialect_.delimiter == '\t' ? "tabs" : "bars";
      report(findings, csv_delimiter, "the cells are separated by {}", name)
          .at(path, dialect_.first_line)
          .cured(manifest_.is_metadata);
    }
    report_passed_over(findings, csv_stray_row, dialect_.titles, "title row", path);
    report_passed_over(findings, csv_stray_row, headers_, "repeated header", path);
    report_passed_over(findings, csv_stray_row, empty_rows_, "empty row", path);
    report_header(findings);
  }

 private:
  void report_header(Findings& findings) const {
    const std::size_t before = findings.size();
    if (dialect_.header.line == 0 && !dialect_.columns.empty()) {
      report(findings, csv_no_header, "the file has no header; its columns were taken as {}", listed(dialect_.columns))
          .cured(manifest_.is_metadata);
    } else if (!report_undecodable(findings, dialect_.header.text)) {
      for (const Cell& cell : split_csv_row(dialect_.header.text, dialect_.delimiter).cells) {
        const std::string_view name = trim(cell.text);
        if (name.empty()) continue;
        if (std::ranges::count(dialect_.columns, name) > 1) {
          report(findings, csv_header, "the column {} occurs twice", quote(name));
          break;
        }
        if (name != cell.text && !has_roboflow_spacing(manifest_.path))
          report(findings, csv_header, "the name {} has spaces around it", quote(cell.text)).cured();
      }
    }
    for (std::size_t i = before; i < findings.size(); ++i) findings[i].at(manifest_.path, dialect_.first_line);
  }

  const Manifest& manifest_;
  const CsvDialect& dialect_;
  LineWindow window_;
  Occurrences empty_rows_;
  Occurrences headers_;
};

class CsvManifest : public Manifest {
 public:
  CsvManifest(const FileTree& tree, std::string_view relative, const std::string& fallback,
              const std::vector<std::string>& path_columns)
      : Manifest(tree, relative, fallback), dialect_(sniff_csv(*this, path_columns)) {}

  [[nodiscard]] std::string_view format() const override { return "csv"; }
  [[nodiscard]] std::unique_ptr<RowStream> rows() const override { return std::make_unique<CsvRows>(*this, dialect_); }
  [[nodiscard]] bool is_past_first_block(const Frame& /*row*/, std::uint64_t number) const override {
    return number >= 10'000;
  }

  [[nodiscard]] std::string preamble() const override {
    if (dialect_.columns.empty() || (dialect_.header.line == 0 && !is_metadata)) return {};
    std::vector<std::string> names;
    for (const std::size_t column : order()) names.push_back(name_of_column(column));
    const auto cells = split_csv_row(dialect_.header.text, clean_delimiter()).cells;
    const std::string ending = dialect_.header.line == 0 ? "\n" : dialect_.header.line_ending;
    if (std::ranges::equal(cells, names, {}, &Cell::text)) return dialect_.header.text + ending;
    for (std::string& name : names) name = csv_quote(name);
    return join(names, std::string(1, clean_delimiter())) + ending;
  }

  void parse(Sample& sample) const override {
    sample.syntax = Syntax::csv;
    sample.broken = sample.broken || report_undecodable(sample.findings, sample.record);
    if (sample.broken) return;
    CsvRow row = split_csv_row(sample.record, dialect_.delimiter);
    if (!check_width(row, sample)) return;

    const std::vector<std::size_t> columns = order();
    if (clean_delimiter() != dialect_.delimiter || rearrangement.file_name_first) {
      mend_record(sample, rewritten(row, columns));
      row = split_csv_row(sample.record, clean_delimiter());
    }
    const bool is_spaced = has_roboflow_spacing(path);
    sample.row.kind = Value::Kind::object;
    sample.row.items.reserve(columns.size());
    for (std::size_t i = 0; i < columns.size(); ++i) {
      Cell cell = i < row.cells.size() ? std::move(row.cells[i]) : no_cell_;
      if (is_spaced) cell.text = std::string(trim(cell.text));
      sample.row.items.push_back(value_of(cell, sample.record, clean_delimiter()));
      sample.row.items.back().key = name_of_column(columns[i]);
    }
  }

 private:
  /// The user's own code may expect another delimiter; Hugging Face cannot.
  [[nodiscard]] char clean_delimiter() const { return is_metadata ? ',' : dialect_.delimiter; }

  [[nodiscard]] std::vector<std::size_t> order() const {
    std::vector<std::size_t> columns(dialect_.columns.size());
    std::iota(columns.begin(), columns.end(), 0);
    if (!rearrangement.file_name_first) return columns;
    std::ranges::stable_partition(columns, [&](std::size_t column) { return dialect_.columns[column] == "file_name"; });
    return columns;
  }

  [[nodiscard]] std::string name_of_column(std::size_t column) const {
    const std::string& name = dialect_.columns[column];
    return std::ranges::count(rearrangement.renamed, name) > 0 ? name + std::string(Rearrangement::renamed_suffix)
                                                               : name;
  }

  [[nodiscard]] std::string rewritten(const CsvRow& row, const std::vector<std::size_t>& columns) const {
    std::vector<std::string> cells;
    for (const std::size_t column : columns) {
      const std::string& text = (column < row.cells.size() ? row.cells[column] : no_cell_).text;
      cells.push_back(dialect_.delimiter == ';' && has_decimal_comma(text) ? replace_all(text, ",", ".")
                                                                           : csv_quote(text));
    }
    return join(cells, std::string(1, clean_delimiter()));
  }

  bool check_width(CsvRow& row, Sample& sample) const {
    const std::size_t width = dialect_.columns.size();
    if (contains(sample.record, std::string_view("\0", 1))) {
      report_malformed(sample, "it holds zero bytes");
    } else if (row.cells.size() > max_values) {
      report_malformed(sample, fmt::format("it has more than {} cells", grouped(max_values)));
    } else if (row.open_quote) {
      report_malformed(sample, "a quote is opened and never closed");
    } else if (row.cells.size() > width) {
      const std::string counts = fmt::format("{}, and the header {}", counted(row.cells.size(), "cell"), width);
      if (std::any_of(row.cells.begin() + width, row.cells.end(),
                      [](const Cell& c) { return !trim(c.text).empty(); })) {
        report_malformed(sample, "it has " + counts).advise("Put a cell that holds the delimiter in double quotes.");
      } else {
        report(sample.findings, csv_trailing_cells, "the row has {}", counts).cured();
        row.cells.resize(width);
        mend_record(sample, sample.record.substr(0, row.cells.back().span.end));
      }
    }
    return !sample.broken;
  }

  CsvDialect dialect_;
  Cell no_cell_;
};

}  // namespace

std::unique_ptr<Manifest> open_csv(const FileTree& tree, std::string_view path, const std::string& encoding,
                                   const std::vector<std::string>& path_columns) {
  return std::make_unique<CsvManifest>(tree, path, encoding, path_columns);
}

}  // namespace datavet
