#include "layout/formats/manifest/manifest_layout.hpp"

#include <unordered_map>

#include "base/path.hpp"
#include "base/text.hpp"
#include "layout/class_list.hpp"
#include "layout/engine/rows.hpp"
#include "layout/layout.hpp"
#include "layout/rows/columns.hpp"
#include "layout/rows/roles.hpp"
#include "model/settings/profile.hpp"
#include "model/splits.hpp"

namespace datavet {
namespace {

const Rule manifest_name{{
    .id = "manifest-name",
    .topic = Topic::hugging_face,
    .severity = Severity::warning,
    .finds = "A manifest that seems meant for Hugging Face but has the wrong name, such as Metadata.jsonl or "
             "metadata.json, or has no file_name column.",
    .effect = "Hugging Face loads the images without their labels, or crashes.",
    .cure = "Name the file metadata.jsonl or metadata.csv, and its path column file_name.",
}};

/// Adds to a writer the lists that only repeat the lines of others. Each line is changed as it is there.
class RepeatingListWriter : public Writer {
 public:
  RepeatingListWriter(const Layout& layout, const WriteRequest& request, const Settings& settings,
                      std::unique_ptr<Sink> rows)
      : Writer(request), layout_(layout), settings_(settings), rows_(std::move(rows)) {}

  void add_for_dataset(const Finding& finding) override {
    Writer::add_for_dataset(finding);
    rows_->add_for_dataset(finding);
  }

  void add(const Sample& sample, const Verdict& verdict) override {
    rows_->add(sample, verdict);
    // A line may be in two splits, and stays if one of them keeps it.
    if (!verdict.quarantined)
      kept_[hash_of_record(sample.record)] =
          verdict.edits.empty() ? "" : apply_edits(sample.record, verdict.edits, sample.syntax);
  }

  void finish() override {
    rows_->finish();
    for (const IndexEntry& entry : layout_.repeating_lists) write(*open_manifest(*layout_.tree, entry, settings_));
  }

 private:
  void write(const Manifest& list) const {
    std::unique_ptr<FileEditor> editor;
    const auto rows = list.rows();
    while (const auto row = rows->next()) {
      const auto kept = kept_.find(hash_of_record(row->text));
      if (kept != kept_.end() && kept->second.empty()) continue;
      if (!editor) editor = list.editor(target_of(list.path), verdict_on(layout_.indexes.front().path), request_.found);
      editor->apply({row->offset, row->size, kept == kept_.end(), kept == kept_.end() ? "" : kept->second});
    }
    if (editor) editor->finish();
  }

  const Layout& layout_;
  const Settings settings_;
  std::unique_ptr<Sink> rows_;
  /// By the hash of each line that stays: its new text, which is empty if it does not change.
  std::unordered_map<std::uint64_t, std::string> kept_;
};

class ManifestLayout : public RowLayout {
 public:
  ManifestLayout(Reading reading, Location& location) : RowLayout(std::move(reading), location.settings) {
    for (const IndexEntry& list : repeating_lists) dataset.accounted_for.insert(list.path);
    check_unread_columns(*this, manifests_, location);
    describe();
    for (const auto& manifest : manifests_) {
      if (location.settings.task == Task::regression) manifest->quantities = schema.labels;
      if (dataset.splits_share_columns) {
        find_clashes(*manifest, columns_of(location, *manifest));
      } else if (manifest->is_metadata()) {
        report(findings, manifest_name, "the paths are in {}, not {}", quote(schema.paths.front().name),
               quote("file_name"))
            .at(manifest->path);
      } else if (to_lower(name_of(manifest->path)).starts_with("metadata.")) {
        report(findings, manifest_name, "Hugging Face does not look for a file with this name").at(manifest->path);
      }
    }
  }

  [[nodiscard]] std::unique_ptr<Sink> writer(const WriteRequest& request) const override {
    auto rows = RowLayout::writer(request);
    if (request.purpose == Purpose::check || repeating_lists.empty()) return rows;
    return std::make_unique<RepeatingListWriter>(*this, request, Settings{.encoding = encoding}, std::move(rows));
  }

 private:
  void read_row(const Manifest& manifest, Sample& sample) const override {
    assign_roles(schema, *tree, manifest, sample);
  }

  /// What a line of a list has after the path.
  [[nodiscard]] std::string_view rest_of_line() const {
    if (schema.paths.size() > 1) return dataset.has_masks ? "mask" : "target";
    if (!schema.box.empty()) return "boxes";
    if (dataset.has_texts) return "text";
    return schema.labels.empty() ? "" : "label";
  }

  void describe() {
    const Manifest& first = *manifests_.front();
    dataset.traits.push_back(manifests_.size() == 1 ? first.path : counted(manifests_.size(), "manifest"));
    const auto add = [&](std::string_view role, const std::string& column) {
      dataset.traits.push_back(fmt::format("{} are in the column {}", role, quote(column)));
    };
    const bool has_columns = first.notation != IndexEntry::Notation::list;
    if (has_columns) {
      for (const PathColumn& column : schema.paths) add(column.is_mask ? "mask paths" : "image paths", column.name);
    } else if (const std::string_view rest = rest_of_line(); !rest.empty()) {
      dataset.traits.push_back(fmt::format("each line has an image and its {}", rest));
    }
    std::vector<std::string> patterns;
    for (const auto& manifest : manifests_) {
      const BaseDir& base_dir = manifest->base_dir;
      if (base_dir == BaseDir{std::string(parent_of(manifest->path))}) continue;
      std::string pattern =
          join_path(base_dir.base, fmt::format("{}NAME{}", base_dir.is_searched ? "*/" : "", base_dir.suffix));
      if (!base_dir.prefix.empty()) pattern += fmt::format(" without its leading {}", base_dir.prefix);
      if (base_dir.digits > 0) pattern += fmt::format(" with {} digits", base_dir.digits);
      if (pattern == "NAME") pattern += " at the top of the dataset";
      if (std::ranges::count(patterns, pattern) == 0) patterns.push_back(pattern);
    }
    if (!patterns.empty())
      dataset.traits.push_back(fmt::format("each path NAME in the manifest is resolved as {}", listed(patterns, 3)));
    if (has_columns) describe_targets(schema, dataset.traits);
  }

  void find_clashes(Manifest& manifest, const ManifestSample& sample) {
    const bool can_repair = manifest.notation != IndexEntry::Notation::table;
    Rearrangement& rearrangement = manifest.rearrangement;
    const ColumnSample* file_name = sample.find("file_name");
    for (const ColumnSample& column : sample.columns) {
      if (column.key() != column.name || !is_file_name_key(column.name)) continue;
      if (file_name != nullptr && &column < file_name && column.name.ends_with("_file_name")) {
        report(findings, column_clash, "the column {} comes before {}", quote(column.name), quote("file_name"))
            .at(manifest.path)
            .in(column.name)
            .mark_repaired(can_repair);
        rearrangement.file_name_first = can_repair;
      }
      const ColumnSample* rival = sample.find(image_column_of(column.name));
      if (rival == nullptr || (rival < &column && !rearrangement.file_name_first)) continue;
      report(findings, column_clash, "the column {} comes after {}", quote(rival->name), quote(column.name))
          .at(manifest.path)
          .in(rival->name)
          .mark_repaired(can_repair);
      if (!can_repair) continue;
      rearrangement.renamed.push_back(rival->name);
      // Once it is renamed, Hugging Face no longer opens the column as an image.
      std::erase_if(schema.paths, [&](const PathColumn& path) { return path.name == rival->name; });
    }
  }
};

}  // namespace

void check_unread_columns(Layout& layout, const std::vector<std::unique_ptr<Manifest>>& manifests, Location& location) {
  for (const auto& manifest : manifests) {
    if (report_annotation_columns(layout, manifest->path, columns_of(location, *manifest), layout.schema,
                                  location.settings, layout.findings))
      break;
  }
  const Manifest& first = *manifests.front();
  if (!has_classes(layout.schema))
    check_absent_labels(*layout.tree, first.path, columns_of(location, first), layout.schema, location.settings,
                        layout.findings);
}

std::unique_ptr<Layout> open_manifests(Reading reading, Location& location) {
  if (reading.schema.box_columns) return open_box_tables(std::move(reading), location);
  return std::make_unique<ManifestLayout>(std::move(reading), location);
}

}  // namespace datavet
