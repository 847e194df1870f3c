#include "layout/manifest/box_table.hpp"

#include <algorithm>
#include <array>

#include "layout/annotations.hpp"
#include "layout/class_list.hpp"
#include "layout/manifest/box_columns.hpp"
#include "layout/manifest/roles.hpp"
#include "layout/manifest/row_groups.hpp"
#include "layout/manifest/unread_columns.hpp"
#include "layout/record_layout.hpp"
#include "model/splits.hpp"
#include "parse/csv.hpp"
#include "settings/profile.hpp"
#include "util/text.hpp"

namespace datavet {
namespace {

Value cell_of(const Sample& row, const std::string& column) {
  const auto values = column.empty() ? std::vector<const Value*>() : values_of(row.row, column);
  return values.empty() ? Value() : *values.front();
}

/// pandas writes a missing number as an empty cell, and other programs as NaN or the like.
bool is_blank(const Value& cell) { return cell.is_missing() || (cell.untyped && is_missing_word(cell.text)); }

class BoxTableLayout : public RecordLayout {
 public:
  BoxTableLayout(Manifests found, Schema schema, BoxColumns columns, const Location& location)
      : manifests_(std::move(found.files)), schema_(std::move(schema)), columns_(std::move(columns)) {
    const Settings& settings = location.settings;
    tree = found.tree;
    dataset.layout = manifests_.front()->format();
    dataset.profile = load_profile(settings, "plain");
    dataset.box_format = columns_.format;
    held.kind = Holdings::Kind::manifests;
    held.has_objects = true;
    held.takes_image_folder = true;
    held.has_masks = std::ranges::any_of(schema_.paths, &PathColumn::is_mask);
    held.lists_every_image = !location.is_file;
    held.is_one_of_several = location.is_file;

    schema_.labels.clear();
    schema_.one_hot.clear();
    schema_.possible_labels.clear();
    schema_.box.clear();
    std::erase(schema_.texts, columns_.category);
    if (columns_.category.empty()) {
      check_absent_labels(*tree, manifests_.front()->path, found.samples.front(), schema_, without_task(settings),
                          findings);
    } else {
      dataset.classes = declared_classes(settings, *tree, columns_.category, findings);
    }
    for (const auto& manifest : manifests_) {
      manifest->profile = &dataset.profile;
      held.index_files.push_back(manifest->path);
    }
    groups_ = std::make_unique<RowGroups>(*tree, manifests_, schema_, findings);
    // The loaders of tables without a header expect none.
    std::erase_if(findings, [](const Finding& finding) { return finding.rule == "csv-no-header"; });
    describe();
  }

  bool next(Sample& /*sample*/) override {
    if (started_ == groups_->size()) return false;
    ++started_;
    return true;
  }

  void complete(Sample& sample) const override {
    std::vector<Sample> rows = groups_->rows_of(sample.index);
    const Sample& first = rows.front();
    sample.part = first.part;
    sample.source = first.source;
    sample.line = first.line;
    sample.syntax = first.syntax;
    sample.split = first.split.empty() ? split_by_folder_or_name(first.row["split"].text) : first.split;
    std::vector<std::string> records;
    std::vector<std::string> originals;
    for (Sample& row : rows) {
      add_row(row, sample);
      originals.push_back(row.as_written());
      records.push_back(std::move(row.record));
    }
    sample.record = join(records, "\n");
    if (originals != records) sample.original = join(originals, "\n");
    // Dropping the last row of an image would drop the image unseen, so the image is quarantined instead.
    if (sample.annotations.size() == rows.size() &&
        std::ranges::none_of(sample.annotations, [&](const Annotation& box) { return has_area(box); })) {
      for (Annotation& annotation : sample.annotations) annotation.parts.clear();
    }
  }

  [[nodiscard]] double progress() const override {
    return static_cast<double>(started_) / std::max<double>(groups_->size(), 1);
  }
  [[nodiscard]] bool has_texts() const override { return !schema_.texts.empty(); }
  [[nodiscard]] bool has_fixed_types() const override { return manifests_.front()->format() == "parquet"; }
  [[nodiscard]] bool files_share_images() const override { return true; }
  [[nodiscard]] std::unique_ptr<History> history(const std::string& encoding) const override {
    return manifests_.front()->history(*tree, encoding);
  }
  [[nodiscard]] std::unique_ptr<Sink> writer(const std::string& folder, Purpose /*purpose*/) const override {
    return groups_->writer(*this, folder);
  }

 private:
  /// Boxes without classes are enough for --task detection.
  static Settings without_task(Settings settings) {
    settings.task = Task::unknown;
    return settings;
  }

  void describe() {
    dataset.traits = {manifests_.size() == 1 ? manifests_.front()->path : counted(manifests_.size(), "table")};
    std::vector<std::string> names;
    names.reserve(columns_.numbers.size());
    for (const std::string& name : columns_.numbers) names.push_back(quote(name));
    dataset.traits.push_back("each row has a box in " + (columns_.cell.empty() ? listed(names) : quote(columns_.cell)));
    if (!columns_.category.empty()) dataset.traits.push_back("classes are in the column " + quote(columns_.category));
    describe_targets(schema_, dataset.traits);
  }

  [[nodiscard]] bool has_area(const Annotation& annotation) const {
    const std::vector<double>& box = annotation.box;
    if (box.empty()) return false;
    const bool has_corners = columns_.format == BoxFormat::xyxy || columns_.format == BoxFormat::xyxy_unit;
    return has_corners ? box[2] > box[0] && box[3] > box[1] : box[2] > 0 && box[3] > 0;
  }

  void add_row(Sample& row, Sample& sample) const {
    const Manifest& manifest = *manifests_[row.part];
    if (row.broken) {
      salvage_picture(schema_, *tree, manifest, row);
    } else {
      assign_roles(schema_, *tree, manifest, row);
      add_size(row, sample);
      add_box(row, sample);
    }
    sample.broken = sample.broken || row.broken;
    if (sample.images.empty()) sample.images = std::move(row.images);
    sample.texts.insert(sample.texts.end(), row.texts.begin(), row.texts.end());
    for (Finding& finding : row.findings) {
      finding.line = row.line;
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
      report_malformed_annotation(row,
                                  fmt::format("the row gives the image another size than line {} does", sample.line));
    }
  }

  /// A row without a box stands for an image that shows no object.
  void add_box(Sample& row, Sample& sample) const {
    Annotation annotation{
        .field = columns_.cell.empty() ? "box" : columns_.cell, .line = row.line, .parts = {row.row.span}};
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

  ManifestList manifests_;
  Schema schema_;
  BoxColumns columns_;
  std::unique_ptr<RowGroups> groups_;
  std::size_t started_ = 0;
};

}  // namespace

std::unique_ptr<Layout> open_box_tables(Manifests& found, const Location& location) {
  const Manifest& first = *found.files.front();
  if (first.format() == "list") return nullptr;
  Schema schema = find_schema(found.samples, location.settings, *found.tree, first);
  // Hugging Face makes a sample of each row that has a whole box in one cell.
  if (first.is_metadata && !schema.box.empty()) return nullptr;
  for (const ManifestSample& sample : found.samples) {
    if (auto columns = find_box_columns(sample, schema, location.settings))
      return std::make_unique<BoxTableLayout>(std::move(found), std::move(schema), std::move(*columns), location);
  }
  return nullptr;
}

}  // namespace datavet
