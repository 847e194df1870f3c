#include <algorithm>
#include <array>
#include <unordered_map>

#include "base/interrupt.hpp"
#include "base/parse/csv.hpp"
#include "base/text.hpp"
#include "layout/class_list.hpp"
#include "layout/engine/annotations.hpp"
#include "layout/engine/rows.hpp"
#include "layout/formats/manifest/manifest_layout.hpp"
#include "layout/layout.hpp"
#include "layout/rows/columns.hpp"
#include "layout/rows/roles.hpp"
#include "layout/rows/split_column.hpp"
#include "model/settings/profile.hpp"
#include "model/splits.hpp"

namespace datavet {
namespace {

Value cell_of(const Sample& row, const std::string& column) {
  const auto values = column.empty() ? std::vector<const Value*>() : values_of(row.row, column);
  return values.empty() ? Value() : *values.front();
}

/// pandas writes a missing number as an empty cell, and other programs as NaN or the like.
bool is_blank(const Value& cell) { return cell.is_missing() || (cell.untyped && is_missing_word(cell.text)); }

void move_written_spans(Value& value, std::uint32_t by) {
  if (!value.span.empty()) value.span = {value.span.begin + by, value.span.end + by};
  for (Value& item : value.items) move_written_spans(item, by);
}

class BoxTableLayout : public RowLayout {
 public:
  BoxTableLayout(Reading reading, Location& location)
      : RowLayout(std::move(reading), location.settings),
        columns_(schema.box_columns.value_or(BoxColumns())),
        group_by_(location.settings.group_by) {
    has_pieces_in_order = false;
    check_unread_columns(*this, manifests_, location);
    for (const auto& manifest : manifests_) {
      manifest->needs_header = false;
      group_rows(*manifest);
    }
    describe();
  }

  // The rows have been read, so the samples are counted as those of any indexed file.
  // NOLINTBEGIN(bugprone-parent-virtual-call)
  [[nodiscard]] Parts parts(Share share) const override { return IndexedLayout::parts(share); }
  [[nodiscard]] std::unique_ptr<Part> part_with(const Locator& locator) const override {
    return IndexedLayout::part_with(locator);
  }
  // NOLINTEND(bugprone-parent-virtual-call)

  /// The sample's record has one of its rows on each line.
  void complete(Sample& sample) const override {
    const Manifest& manifest = *manifests_[sample.origin.part];
    const std::vector<RawRecord>& frames = groups_[sample.origin.part][sample.origin.position];
    for (const RawRecord& frame : frames) {
      Sample row = parsed(manifest, frame);
      if (sample.pieces.empty()) {
        sample.origin = {row.origin.kind, sample.origin.part, sample.origin.position, manifest.path, frame.line};
        sample.split = row.split;
        sample.syntax = row.syntax;
        keep_grouping_cells(row, sample);
      } else {
        sample.record += '\n';
      }
      const Span span = add_piece(frame.text, frame.offset, sample);
      sample.pieces.back().size = frame.size;
      move_written_spans(row.row, span.begin);
      row.row.span = span;
      for (Finding& finding : row.findings) {
        for (Edit& edit : finding.edits) edit.span = {edit.span.begin + span.begin, edit.span.end + span.begin};
      }
      read_row(manifest, row);
      add_row(row, sample);
    }
    // Dropping the last row of an image would drop the image unseen, so the image is quarantined instead.
    if (sample.annotations.size() == frames.size() &&
        std::ranges::none_of(sample.annotations, [&](const Annotation& box) { return has_area(box); })) {
      for (Annotation& annotation : sample.annotations) annotation.parts.clear();
    }
  }

 private:
  void read_row(const Manifest& manifest, Sample& row) const override { assign_roles(schema, *tree, manifest, row); }

  [[nodiscard]] Sample parsed(const Manifest& manifest, const RawRecord& frame) const {
    Sample row;
    manifest.start_sample(frame, row);
    manifest.parse(row);
    read_split(row);
    return row;
  }

  /// The sample has no row of its own, so it takes these cells from its first.
  void keep_grouping_cells(const Sample& row, Sample& sample) const {
    for (const std::string& column : {split_column, group_by_}) {
      const std::string cell = grouping_cell(row, column);
      if (cell.empty()) continue;
      sample.row.kind = Value::Kind::object;
      sample.row.items.push_back({.kind = Value::Kind::string, .claimed = true, .key = column, .text = cell});
    }
  }

  /// The rows of one image in one split are a sample. Two spellings of a path may lead to one file.
  void group_rows(const Manifest& manifest) {
    const Schema of_image{.paths = {schema.paths.front()}};
    std::vector<std::vector<RawRecord>>& groups = groups_.emplace_back();
    // By the image: the split of each of its groups, with the group's position.
    std::unordered_map<std::string, std::map<std::string, std::size_t>> known;
    std::uint64_t rows = 0;
    const auto stream = manifest.rows();
    for (; auto frame = stream->next(); ++rows) {
      throw_if_interrupted();
      Sample row = parsed(manifest, *frame);
      assign_roles(of_image, *tree, manifest, row);
      std::size_t group = groups.size();
      if (row.images.size() == 1) {
        auto& of_splits = known[row.images.front().path];
        // The split of a broken row is not known, and it takes its image with it.
        group = row.broken && !of_splits.empty() ? of_splits.begin()->second
                                                 : of_splits.try_emplace(row.split, group).first->second;
      }
      if (group == groups.size()) groups.emplace_back();
      groups[group].push_back(std::move(*frame));
    }
    sample_counts.push_back(groups.size());
    manifest.report_whole_file(*stream, rows, findings);
  }

  void describe() {
    dataset.traits = {manifests_.size() == 1 ? manifests_.front()->path : counted(manifests_.size(), "table")};
    std::vector<std::string> names;
    names.reserve(columns_.numbers.size());
    for (const std::string& name : columns_.numbers) names.push_back(quote(name));
    dataset.traits.push_back("each row has a box in " + (columns_.cell.empty() ? listed(names) : quote(columns_.cell)));
    if (!columns_.category.empty()) dataset.traits.push_back("classes are in the column " + quote(columns_.category));
    describe_targets(schema, dataset.traits);
  }

  [[nodiscard]] bool has_area(const Annotation& annotation) const {
    const std::vector<double>& box = annotation.box;
    if (box.empty()) return false;
    const bool has_corners = columns_.format == BoxFormat::xyxy || columns_.format == BoxFormat::xyxy_unit;
    return has_corners ? box[2] > box[0] && box[3] > box[1] : box[2] > 0 && box[3] > 0;
  }

  void add_row(Sample& row, Sample& sample) const {
    if (!row.broken) {
      add_size(row, sample);
      add_box(row, sample);
    }
    sample.broken = sample.broken || row.broken;
    // The rows share their image, and each may have a mask of its own.
    for (ImageFile& image : row.images) {
      if (std::ranges::count(sample.images, image.path, &ImageFile::path) == 0)
        sample.images.push_back(std::move(image));
    }
    sample.texts.insert(sample.texts.end(), row.texts.begin(), row.texts.end());
    for (Finding& finding : row.findings) {
      finding.line = row.origin.line;
      sample.findings.push_back(std::move(finding));
    }
  }

  void add_size(Sample& row, Sample& sample) const {
    declare_size(cell_of(row, columns_.width), cell_of(row, columns_.height), row);
    if (sample.declared_width == 0) {
      sample.declared_width = row.declared_width;
      sample.declared_height = row.declared_height;
    } else if (row.declared_width != 0 &&
               (row.declared_width != sample.declared_width || row.declared_height != sample.declared_height)) {
      report_malformed_annotation(
          row, fmt::format("the row gives the image another size than line {} does", sample.origin.line));
    }
  }

  /// A row without a box stands for an image that shows no object.
  void add_box(Sample& row, Sample& sample) const {
    Annotation annotation{
        .field = columns_.cell.empty() ? "box" : columns_.cell, .line = row.origin.line, .parts = {row.row.span}};
    if (columns_.cell.empty()) {
      std::array<Value, 4> numbers;
      std::ranges::transform(columns_.numbers, numbers.begin(),
                             [&](const std::string& column) { return cell_of(row, column); });
      if (std::ranges::all_of(numbers, is_blank)) return;
      const auto& names = columns_.numbers;
      read_box(numbers, {names[0], names[1], names[2], names[3]}, annotation, row);
    } else {
      const Value cell = cell_of(row, columns_.cell);
      if (is_blank(cell) || (cell.is(Value::Kind::list) && cell.items.empty())) return;
      read_box(cell, annotation, row);
      // The cell has commas, and so it has quotes that a repair must keep.
      for (std::size_t i = 0; i < annotation.box.size() && !cell.items[i].span.empty(); ++i)
        annotation.number_spans.push_back(cell.items[i].span);
      annotation.box_span = {};
    }
    if (columns_.has_centres_in_pixels && !annotation.box.empty()) {
      annotation.box[0] -= annotation.box[2] / 2;
      annotation.box[1] -= annotation.box[3] / 2;
      annotation.number_spans.clear();
    }
    if (!columns_.category.empty()) {
      annotation.category = cell_of(row, columns_.category);
      if (annotation.category.is_missing()) annotation.category.kind = Value::Kind::null;
    }
    sample.annotations.push_back(std::move(annotation));
  }

  const BoxColumns columns_;
  const std::string group_by_;
  /// For each manifest, the rows of each sample.
  std::vector<std::vector<std::vector<RawRecord>>> groups_;
};

}  // namespace

std::unique_ptr<Layout> open_box_tables(Reading reading, Location& location) {
  return std::make_unique<BoxTableLayout>(std::move(reading), location);
}

}  // namespace datavet
