#include "layout/table/changes.hpp"

#include <algorithm>
#include "layout/table/image_columns.hpp"
#include "model/image_ref.hpp"
#include "parse/json.hpp"
#include "util/path.hpp"

namespace datavet::table {

void note_change(const Sample& sample, const Verdict& verdict, const std::string& repaired_images, Changes& changes) {
  const std::uint64_t index = sample.line - 1;
  if (verdict.quarantined) {
    changes[index].is_dropped = true;
    return;
  }
  RowChange change;
  std::vector<std::string_view> image_columns;
  for (const ImageFile& image : sample.images) {
    const auto rewrites_it = [&](const Finding& finding) {
      return finding.repaired && rewrites_image(finding.remedy) && finding.path == image.path;
    };
    if (!is_member(image, sample) || std::ranges::none_of(verdict.findings, rewrites_it)) continue;
    const auto blob = blob_of_image(image, sample);
    if (!blob) continue;
    change.blob_files[*blob] = join_path(repaired_images, image.path);
    image_columns.push_back(std::string_view(image.field).substr(0, image.field.find('.')));
  }
  if (verdict.edits.empty() && change.blob_files.empty()) return;

  const std::string edited = apply_edits(sample.record, verdict.edits, Syntax::json);
  const Value before = parse_json(sample.record).value;
  Value after = parse_json(edited).value;
  for (Value& cell : after.items) {
    const bool has_new_image = std::ranges::count(image_columns, cell.key) > 0;
    if (has_new_image || cell.span.of(edited) != before[cell.key].span.of(sample.record))
      change.cells.push_back(std::move(cell));
  }
  changes[index] = std::move(change);
}

}  // namespace datavet::table
