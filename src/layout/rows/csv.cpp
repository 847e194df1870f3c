#include <numeric>

#include "base/parse/csv.hpp"
#include "base/parse/json.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "layout/engine/text_faults.hpp"
#include "layout/rows/columns.hpp"
#include "layout/rows/csv_dialect.hpp"
#include "layout/rows/manifest.hpp"

namespace datavet {
namespace {

const Rule csv_delimiter{{
    .id = "csv-delimiter",
    .topic = Topic::manifests,
    .severity = Severity::warning,
    .finds = "A .csv file whose cells are separated by semicolons, tabs, spaces or vertical bars.",
    .effect = "A reader that expects commas, such as Hugging Face, sees only one column and crashes.",
    .cure = "Save the file with commas. For a metadata.csv, you can use the converted copy in clean/.",
}};

const Rule ambiguous_comma{{
    .id = "csv-ambiguous-comma",
    .topic = Topic::manifests,
    .severity = Severity::warning,
    .finds =
        "A column of a semicolon-separated file with cells such as 3,7, which could be decimals or lists of classes.",
    .effect = "{loader} reads the cells as text. datavet leaves them unchanged, and checks them as text.",
    .cure = "Write a decimal as 3.7, and a list as [3, 7].",
}};

const Rule csv_no_header{{
    .id = "csv-no-header",
    .topic = Topic::manifests,
    .severity = Severity::warning,
    .finds = "A CSV file without a header: its first row is already data.",
    .effect =
        "A reader that expects a header, such as Hugging Face, loses the first row and does not find its columns.",
    .cure = "Add a header such as file_name,label. For a metadata.csv, the copy in clean/ has a header added.",
}};

const Rule csv_header{{
    .id = "csv-header",
    .topic = Topic::manifests,
    .severity = Severity::error,
    .finds = "A column name that occurs twice, or that has spaces around it in a metadata.csv.",
    .effect = "{loader} does not find the column by its name, or reads the wrong column.",
    .cure = "Give each column a unique name, without spaces around it.",
}};

const Rule spaced_header{{
    .id = "csv-spaced-header",
    .topic = Topic::manifests,
    .severity = Severity::warning,
    .finds = "A column name with spaces around it, in a table that your own code reads.",
    .effect = "pandas keeps the spaces, so code that asks for the name without them fails.",
    .cure = "Remove the spaces, unless your code expects them.",
}};

const Rule csv_stray_row{{
    .id = "csv-stray-row",
    .topic = Topic::manifests,
    .severity = Severity::error,
    .finds = "A title above the header, a repeated header further down, or a row of empty cells.",
    .effect = "{loader} reads the row as the header or as a sample, and fails.",
    .cure = "Remove the row, or use the corrected copy in clean/.",
}};

const Rule csv_trailing_cells{{
    .id = "csv-trailing-cells",
    .topic = Topic::manifests,
    .severity = Severity::error,
    .finds = "A row that has more cells than the header, where the extra cells at the end are empty.",
    .effect = "pandas, which Hugging Face uses, crashes or shifts every value by one column.",
    .cure = "Remove the trailing commas, or use the corrected copy in clean/.",
}};

/// Roboflow's table of one-hot labels has a space after each comma, which the code that reads such tables expects.
bool has_roboflow_spacing(std::string_view path) { return name_of(path) == "_classes.csv"; }

/// Any other file is read by code of its own, which knows what its first lines are.
bool is_named_as_table(std::string_view path) { return is_one_of(extension_of(path), {"csv", "tsv"}); }

void move_spans_of_cell(Value& value, std::optional<std::uint32_t> offset) {
  value.span = offset ? Span{value.span.begin + *offset, value.span.end + *offset} : Span{};
  for (Value& item : value.items) move_spans_of_cell(item, offset);
}

Value value_of(const Cell& cell, std::string_view record, bool has_decimals) {
  Value value = untyped_value(cell.text, cell.span);
  if (has_decimals && has_decimal_form(cell.text)) {
    value.kind = Value::Kind::real;
    value.number = parse_real(replace_all(cell.text, ",", ".")).value_or(0);
  } else if (cell.text.starts_with('[') || cell.text.starts_with('{')) {
    ParsedJson json = parse_json(cell.text);
    if (!json.error.empty()) json = parse_json(replace_all(cell.text, "'", "\""));  // As pandas writes a list.
    if (!json.error.empty()) return value;
    // Items can be edited in place only if no quotes are involved.
    const bool verbatim = !contains(cell.text, "\"") && !contains(cell.text, "'");
    const std::uint32_t offset = cell.span.begin + (record[cell.span.begin] == '"' ? 1 : 0);
    move_spans_of_cell(json.value, verbatim ? std::optional(offset) : std::nullopt);
    value.kind = json.value.kind;
    value.items = std::move(json.value.items);
  }
  return value;
}

/// Whether a column's cells, its name or the task prove that its commas are decimal points.
bool has_decimals(const Manifest& manifest, const CsvDialect& dialect, std::size_t column) {
  if (column >= dialect.commas.size() || dialect.commas[column].first_line == 0) return false;
  const std::string& name = dialect.columns[column];
  if (quantity_name_rank(name) || std::ranges::count(manifest.quantities, name) > 0) return true;
  const CommaEvidence& commas = dialect.commas[column];
  return commas.may_be_decimals() && (commas.has_proof || commas.is_coordinate);
}

enum class RowKind : std::uint8_t { blank, empty_cells, title, header, repeated_header, sample };

RowKind kind_of(const RawRecord& row, const CsvDialect& dialect) {
  const std::array nothing{dialect.delimiter, ' ', '\t', '"', '\x1a'};
  if (row.text.find_first_not_of(nothing.data(), 0, nothing.size()) == std::string::npos)
    return trim(row.text).empty() ? RowKind::blank : RowKind::empty_cells;
  if (row.line < dialect.first_line) return RowKind::title;
  if (row.line == dialect.header.line) return RowKind::header;
  const std::string_view text = std::string_view(row.text).substr(row.text.starts_with("\xef\xbb\xbf") ? 3 : 0);
  return text == dialect.header.text ? RowKind::repeated_header : RowKind::sample;
}

class CsvRows : public RowStream {
 public:
  CsvRows(const Manifest& manifest, const CsvDialect& dialect, std::unique_ptr<InputFile> file)
      : manifest_(manifest), dialect_(dialect), window_(TextReader(std::move(file), manifest.encoding)) {}

  std::optional<RawRecord> next() override {
    while (auto row = next_csv_row(window_, dialect_.delimiter)) {
      const RowKind kind = kind_of(*row, dialect_);
      if (kind == RowKind::sample) return row;
      if (kind == RowKind::empty_cells) empty_rows_.add(row->line);
      if (kind == RowKind::repeated_header) headers_.add(row->line);
    }
    return std::nullopt;
  }

  [[nodiscard]] std::uint64_t bytes_read() const override { return window_.bytes_read(); }

  void report_oddities(Findings& findings) const override {
    const std::string& path = manifest_.path;
    // Excel always writes a byte-order mark, and pandas always skips it.
    if (manifest_.is_metadata() || !window_.encoding().name.empty())
      report_encoding(findings, window_.encoding(), path);
    if (dialect_.delimiter != ',' && extension_of(path) == "csv") {
      const char* name = "bars";
      if (dialect_.delimiter == ';') name = "semicolons";
      if (dialect_.delimiter == '\t') name = "tabs";
      if (dialect_.delimiter == ' ') name = "spaces";
      // Only metadata.csv is converted to commas, as the user's code may expect the original.
      report(findings, csv_delimiter, "the cells are separated by {}", name)
          .at(path, dialect_.first_line)
          .mark_repaired(manifest_.is_metadata());
    }
    if (is_named_as_table(path)) report_passed_over(findings, csv_stray_row, dialect_.titles, "title row", path);
    report_passed_over(findings, csv_stray_row, headers_, "repeated header", path);
    report_passed_over(findings, csv_stray_row, empty_rows_, "empty row", path);
    report_header(findings);
    for (std::size_t column = 0; column < dialect_.commas.size(); ++column) {
      const CommaEvidence& commas = dialect_.commas[column];
      if (!commas.may_be_decimals() || has_decimals(manifest_, dialect_, column)) continue;
      report(findings, ambiguous_comma, "{} may be a decimal or a list, and no other cell in the column {} shows which",
             quote(commas.first_cell), quote(dialect_.columns[column]))
          .at(path, commas.first_line)
          .in(dialect_.columns[column]);
    }
  }

 private:
  void report_header(Findings& findings) const {
    const std::size_t before = findings.size();
    if (dialect_.header.line == 0 && !dialect_.columns.empty()) {
      if (!manifest_.needs_header || !is_named_as_table(manifest_.path)) return;
      report(findings, csv_no_header, "the file has no header; its columns were assumed to be {}",
             listed(dialect_.columns))
          .mark_repaired(manifest_.is_metadata());
    } else if (!report_undecodable(findings, dialect_.header.text)) {
      const std::multiset<std::string_view> names(dialect_.columns.begin(), dialect_.columns.end());
      for (const Cell& cell : split_csv_row(dialect_.header.text, dialect_.delimiter).cells) {
        const std::string_view name = trim(cell.text);
        if (name.empty()) continue;
        if (names.count(name) > 1) {
          report(findings, csv_header, "the column {} occurs twice", quote(name));
          break;
        }
        if (name == cell.text || has_roboflow_spacing(manifest_.path)) continue;
        // The user's own code may ask for the name as it is written, and a repair would break that.
        report(findings, manifest_.is_metadata() ? csv_header : spaced_header, "the name {} has spaces around it",
               quote(cell.text))
            .mark_repaired(manifest_.is_metadata());
        if (!manifest_.is_metadata()) break;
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
  CsvManifest(const FileTree& tree, IndexEntry entry, const Settings& settings)
      : Manifest(tree, std::move(entry), settings.encoding), dialect_(sniff_csv(*this, settings.path_columns)) {
    if (dialect_.delimiter == ';') survey_commas();
  }

  [[nodiscard]] bool is_past_first_block(const RawRecord& /*row*/, std::uint64_t number) const override {
    return number >= 10'000;
  }

  [[nodiscard]] bool needs_reformatting(const FileVerdict& verdict) const override {
    return std::ranges::any_of(std::array{&csv_delimiter, &csv_no_header, &csv_header, &csv_stray_row, &column_clash},
                               [&](const Rule* rule) { return verdict.repairs(*rule); });
  }

  void reformat(const OpenEdited& open_edited, const FileVerdict& verdict, BufferedFile& out) const override {
    const Output output = output_for(verdict);
    const bool changes_rows = output.delimiter != dialect_.delimiter || !std::ranges::is_sorted(output.order);
    bool lacks_header = verdict.repairs(csv_no_header);
    LineWindow window(TextReader(open_edited(), ""));
    while (const auto row = next_csv_row(window, dialect_.delimiter)) {
      const RowKind kind = kind_of(*row, dialect_);
      if (kind != RowKind::header && kind != RowKind::sample && verdict.repairs(csv_stray_row)) continue;
      if (kind == RowKind::sample && std::exchange(lacks_header, false)) out.write(header(output, verdict) + "\n");
      if (kind == RowKind::header) {
        out.write(header(output, verdict));
      } else {
        out.write(changes_rows && kind != RowKind::blank ? rewritten(row->text, output) : row->text);
      }
      out.write(row->line_break());
    }
  }

  void parse(Sample& sample) const override {
    sample.syntax = Syntax::csv;
    sample.broken = sample.broken || report_undecodable(sample.findings, sample.record);
    if (sample.broken) return;
    CsvRow row = split_csv_row(sample.record, dialect_.delimiter);
    if (!check_width(row, sample)) return;

    const bool is_spaced = has_roboflow_spacing(path);
    sample.row.kind = Value::Kind::object;
    sample.row.items.reserve(dialect_.columns.size());
    for (std::size_t i = 0; i < dialect_.columns.size(); ++i) {
      if (is_spaced && i < row.cells.size()) row.cells[i].text = std::string(trim(row.cells[i].text));
      const Cell& cell = i < row.cells.size() ? row.cells[i] : no_cell_;
      sample.row.items.push_back(value_of(cell, sample.record, has_decimals(*this, dialect_, i)));
      sample.row.items.back().key = dialect_.columns[i];
    }
  }

 private:
  /// How the file is written.
  struct Output {
    char delimiter;
    std::vector<std::size_t> order;  ///< Of the columns.
  };

  [[nodiscard]] std::unique_ptr<RowStream> rows_in(std::unique_ptr<InputFile> file) const override {
    return std::make_unique<CsvRows>(*this, dialect_, std::move(file));
  }

  void survey_commas() {
    std::vector<CommaEvidence> commas(dialect_.columns.size());
    const auto all = rows();
    while (const auto read = all->next()) {
      const CsvRow row = split_csv_row(read->text, dialect_.delimiter);
      for (std::size_t i = 0; i < std::min(row.cells.size(), commas.size()); ++i)
        commas[i].add(row.cells[i].text, read->line);
    }
    // A column `y` alone may be labels, but four such names are a box.
    if (std::ranges::count_if(dialect_.columns, is_coordinate_name) >= 4) {
      for (std::size_t i = 0; i < commas.size(); ++i) commas[i].is_coordinate = is_coordinate_name(dialect_.columns[i]);
    }
    dialect_.commas = std::move(commas);
  }

  [[nodiscard]] Output output_for(const FileVerdict& verdict) const {
    Output output{verdict.repairs(csv_delimiter) ? ',' : dialect_.delimiter,
                  std::vector<std::size_t>(dialect_.columns.size())};
    std::iota(output.order.begin(), output.order.end(), 0);
    if (verdict.repairs(column_clash) && rearrangement.file_name_first)
      std::ranges::stable_partition(output.order,
                                    [&](std::size_t column) { return dialect_.columns[column] == "file_name"; });
    return output;
  }

  [[nodiscard]] std::string header(const Output& output, const FileVerdict& verdict) const {
    const auto cells = split_csv_row(dialect_.header.text, dialect_.delimiter).cells;
    const bool keeps_spaces = dialect_.header.line > 0 && !verdict.repairs(csv_header);
    std::vector<std::string> names;
    for (const std::size_t column : output.order) {
      const std::string& name = dialect_.columns[column];
      if (verdict.repairs(column_clash) && std::ranges::count(rearrangement.renamed, name) > 0) {
        names.push_back(name + std::string(Rearrangement::renamed_suffix));
      } else {
        names.push_back(keeps_spaces ? cells[column].text : name);
      }
    }
    if (output.delimiter == dialect_.delimiter && std::ranges::equal(cells, names, {}, &Cell::text))
      return dialect_.header.text;
    for (std::string& name : names) name = csv_quote(name);
    return join(names, std::string(1, output.delimiter));
  }

  [[nodiscard]] std::string rewritten(std::string_view record, const Output& output) const {
    const CsvRow row = split_csv_row(record, dialect_.delimiter);
    std::vector<std::string> cells;
    for (const std::size_t column : output.order) {
      const std::string& text = (column < row.cells.size() ? row.cells[column] : no_cell_).text;
      const bool needs_point =
          output.delimiter == ',' && has_decimal_form(text) && has_decimals(*this, dialect_, column);
      cells.push_back(needs_point ? replace_all(text, ",", ".") : csv_quote(text));
    }
    for (std::size_t i = output.order.size(); i < row.cells.size(); ++i) cells.push_back(row.cells[i].text);
    return join(cells, std::string(1, output.delimiter));
  }

  bool check_width(const CsvRow& row, Sample& sample) const {
    const std::size_t width = dialect_.columns.size();
    if (contains(sample.record, std::string_view("\0", 1))) {
      report_malformed(sample, "it contains zero bytes");
    } else if (row.cells.size() > max_values) {
      report_malformed(sample, fmt::format("it has more than {} cells", grouped(max_values)));
    } else if (row.open_quote) {
      report_malformed(sample, "a quote is opened and never closed");
    } else if (row.cells.size() > width) {
      const std::string counts = fmt::format("{}, but the header has {}", counted(row.cells.size(), "cell"), width);
      if (std::any_of(row.cells.begin() + width, row.cells.end(),
                      [](const Cell& c) { return !trim(c.text).empty(); })) {
        report_malformed(sample, "it has " + counts)
            .advise("Put double quotes around any cell that contains the delimiter.");
      } else {
        report(sample.findings, csv_trailing_cells, "the row has {}", counts)
            .repair(span_between(row.cells[width - 1].span.end, sample.record.size()), "", Edit::Kind::syntax);
      }
    }
    return !sample.broken;
  }

  CsvDialect dialect_;
  Cell no_cell_;
};

}  // namespace

std::unique_ptr<Manifest> open_csv(const FileTree& tree, IndexEntry entry, const Settings& settings) {
  return std::make_unique<CsvManifest>(tree, std::move(entry), settings);
}

}  // namespace datavet
