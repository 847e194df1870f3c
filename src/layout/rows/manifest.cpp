#include "layout/rows/manifest.hpp"

#include "base/path.hpp"
#include "base/text.hpp"
#include "model/splits.hpp"

namespace datavet {

const Rule column_clash{{
    .id = "column-clash",
    .topic = Topic::hugging_face,
    .severity = Severity::off,
    .finds = "A column such as mask_file_name that comes before file_name, or a column named image that comes after "
             "file_name.",
    .effect = "Hugging Face puts the image in the wrong column, or overwrites it.",
    .cure = "Put file_name first and rename the image column, or use the corrected copy in clean/.",
}};

namespace {

const Rule malformed_row{{
    .id = "malformed-row",
    .topic = Topic::manifests,
    .severity = Severity::error,
    .finds = "A row that cannot be read because it is truncated, is not JSON, or has a duplicate key, an unclosed "
             "quote or too many cells.",
    .effect = "{loader} crashes on the row, or reads its values into the wrong columns.",
    .cure = "Correct the row, and write manifests with a JSON or CSV library.",
}};

const Rule empty_manifest{{
    .id = "empty-manifest",
    .topic = Topic::manifests,
    .severity = Severity::error,
    .finds = "A manifest with no rows.",
    .effect = "{loader} crashes, or the split has no samples.",
    .cure = "Export the manifest again, or remove it.",
}};

}  // namespace

std::unique_ptr<Manifest> open_manifest(const FileTree& tree, IndexEntry entry, const Settings& settings) {
  switch (entry.notation) {
    case IndexEntry::Notation::csv: return open_csv(tree, std::move(entry), settings);
    case IndexEntry::Notation::list: return open_path_list(tree, std::move(entry), settings);
    case IndexEntry::Notation::table: return open_table_manifest(tree, std::move(entry), settings);
    default: return open_jsonl(tree, std::move(entry), settings);
  }
}

void Manifest::start_sample(RawRecord row, Sample& sample) const {
  sample.origin.kind = notation == Notation::table ? Origin::Kind::row : Origin::Kind::record;
  sample.origin.source = path;
  sample.origin.line = row.line;
  sample.split = split;
  sample.record = std::move(row.text);
  sample.pieces = {{row.offset, row.size, span_between(0, sample.record.size())}};
  if (row.too_long) report_malformed(sample, "it is longer than " + byte_size(max_record_bytes));
}

void Manifest::for_first_rows(std::size_t most, const std::function<void(Value&)>& take) const {
  constexpr std::uint64_t enough_bytes = 8 << 20;
  const auto stream = rows();
  std::uint64_t bytes = 0;
  for (std::size_t taken = 0; taken < most && bytes < enough_bytes;) {
    std::optional<RawRecord> row = stream->next();
    if (!row) break;
    bytes += row->size;
    // Text in an unknown encoding still shows which columns there are.
    if (!is_utf8(row->text))
      std::ranges::replace_if(
          row->text, [](char c) { return (c & 0x80) != 0; }, '?');
    Sample sample;
    start_sample(std::move(*row), sample);
    parse(sample);
    if (sample.broken) continue;
    take(sample.row);
    ++taken;
  }
}

void Manifest::report_whole_file(const RowStream& finished, std::uint64_t row_count, Findings& findings) const {
  if (row_count == 0 && !finished.is_damaged())
    report(findings, empty_manifest, "the manifest is empty: it has no rows").at(path);
  finished.report_oddities(findings);
}

Finding& report_malformed(Sample& sample, std::string_view cause) {
  sample.broken = true;
  return report(sample.findings, malformed_row, "the row cannot be read: {}", cause);
}

}  // namespace datavet
