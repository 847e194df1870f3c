#include "layout/manifest/manifest.hpp"

#include "model/splits.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet {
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

Manifest::Manifest(const FileTree& tree, std::string_view relative, std::string fallback_encoding)
    : source(tree.source()),
      path(relative),
      absolute(tree.absolute(relative)),
      encoding(std::move(fallback_encoding)),
      split(split_by_folder_or_name(relative)),
      frame{.base = std::string(parent_of(relative))},
      is_metadata(is_one_of(name_of(relative), {"metadata.jsonl", "metadata.csv", "metadata.parquet"})) {}

void Manifest::start_sample(Frame row, Sample& sample) const {
  sample.source = path;
  sample.line = row.line;
  sample.split = split;
  sample.record = std::move(row.text);
  sample.ends_in_crlf = row.line_ending.size() == 2;
  if (row.too_long) report_malformed(sample, "it is longer than " + byte_size(max_record_bytes));
}

void Manifest::report_whole_file(const RowStream& finished, std::uint64_t row_count, Findings& findings) const {
  if (row_count == 0 && !finished.is_damaged())
    report(findings, empty_manifest, "the manifest is empty: it has no rows").at(path);
  finished.report_oddities(findings);
}

void mend_record(Sample& sample, std::string mended) {
  if (mended == sample.record) return;
  if (sample.original.empty()) sample.original = std::move(sample.record);
  sample.record = std::move(mended);
}

Finding& report_malformed(Sample& sample, std::string_view cause) {
  sample.broken = true;
  return report(sample.findings, malformed_row, "the row cannot be read: {}", cause);
}

}  // namespace datavet
