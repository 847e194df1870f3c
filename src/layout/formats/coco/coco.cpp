#include "layout/formats/coco/coco.hpp"

#include <functional>
#include <set>

#include "base/fail.hpp"
#include "base/machine.hpp"
#include "base/parse/json.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "layout/class_list.hpp"
#include "layout/coverage.hpp"
#include "layout/engine/base_dir.hpp"
#include "layout/formats/coco/coco_file.hpp"
#include "layout/formats/coco/coco_trainers.hpp"
#include "layout/layout.hpp"
#include "layout/listing/file_kinds.hpp"
#include "model/settings/profile.hpp"
#include "model/splits.hpp"

namespace datavet {
namespace coco {
namespace {

std::optional<Index>& index_at(Location& location, const std::string& absolute) {
  return location.once<std::optional<Index>>(
      "coco " + absolute, [&] { return index_file(location.source(), absolute, location.settings.encoding); });
}

/// The keys of the first image and the first annotation of each file.
std::string some_fields(const std::deque<CocoFile>& files) {
  std::set<std::string> fields;
  for (const CocoFile& file : files) {
    for (const auto* records : {&file.index.images, &file.index.annotations}) {
      if (records->empty()) continue;
      const ParsedJson first = parse_json(file.index.read(records->front().offset, records->front().size));
      for (const Value& member : first.value.items) fields.insert(quote(member.key));
    }
  }
  return fields.empty() ? "none" : listed({fields.begin(), fields.end()}, 16);
}

/// Fails if a label flag has no labels to apply to, so that the user does not think that they were checked.
void require_labels_for_flags(const std::deque<CocoFile>& files, const Settings& settings) {
  const bool names_columns = !settings.label_columns.empty() && settings.label_columns.front() != "none";
  const auto has_objects = [](const CocoFile& file) { return !file.has_captions && !file.index.annotations.empty(); };
  if (std::ranges::any_of(files, has_objects)) {
    for (const std::string& column : settings.label_columns) {
      if (is_one_of(column, {"category_id", "none"})) continue;
      fail(
          "--label-column: the labels of a COCO file are always read from 'category_id', not from {}. Leave the flag "
          "out",
          quote(column));
    }
  } else if (names_columns || settings.num_classes || !settings.classes.empty()) {
    const std::string_view flag = label_flag(settings);
    fail(
        "{} is given, but there are no labels to apply it to: {} has no objects with a 'category_id'. Its fields are "
        "{}. Check the file that has the objects, or leave the flag out",
        flag, files.front().path, some_fields(files));
  }
}

std::string_view task_name(const CocoFile& file) {
  if (file.has_captions) return "captions";
  if (file.index.with_keypoints > 0) return "keypoints";
  return file.needs_shapes ? "instance segmentation" : "detection";
}

class CocoLayout : public IndexedLayout {
 public:
  CocoLayout(Reading reading, Location& location)
      : IndexedLayout(std::move(reading), location.settings),
        renumbers_id_zero_(location.settings.repairs.renumber_id_zero) {
    const Settings& settings = location.settings;

    const auto add_trait = [&](std::string_view trait) {
      if (std::ranges::count(dataset.traits, trait) == 0) dataset.traits.emplace_back(trait);
    };
    std::vector<CocoContents> contents;
    for (const IndexEntry& entry : indexes) {
      Index index = std::move(index_at(location, tree->absolute(entry.path))).value_or(Index());
      const CocoFile& file = files_.emplace_back(*tree, entry, std::move(index), settings, findings);
      files.push_back(&file);
      sample_counts.push_back(file.index.images.size());
      contents.push_back(file.contents());
      dataset.has_texts = dataset.has_texts || file.has_captions;
      add_trait(task_name(file));
    }
    add_trait(files_.size() == 1 ? files_.front().path : counted(files_.size(), "JSON file"));
    check_coco_files(contents, findings);
    if (Classes categories = coco_classes(contents, settings, findings); !categories.by_id.empty())
      class_hints = {.own = std::move(categories), .are_fixed = true};
    // A broken file may be the reason why there are no labels, and its finding is the more useful message.
    const auto is_fault = [&](const Finding& finding) {
      return !finding.repaired && find_rule(finding.rule).severity == Severity::error;
    };
    if (std::ranges::none_of(findings, is_fault)) require_labels_for_flags(files_, settings);
  }

  void complete(Sample& sample) const override {
    read_sample(*tree, files_[sample.origin.part], sample.origin.position, renumbers_id_zero_, sample);
  }

 private:
  std::deque<CocoFile> files_;
  bool renumbers_id_zero_;
};

bool has_likely_name(std::string_view path) {
  const std::string name = to_lower(name_of(path));
  return contains(name, "coco") || contains(name, "instances") || contains(name, "annotations") ||
         is_split_name(without_extension(name));
}

/// A dataset with one JSON file per image has too many files to open. So if there are many, or they are deeply nested,
/// only likely names are tried, and the search stops if the first few are not COCO files.
std::vector<std::string> find_in_folder(Location& location, const FileTree& tree) {
  constexpr std::size_t few = 200;
  std::vector<std::string_view> paths;
  for (const FileTree::Entry& file : tree.files()) {
    if (extension_of(file.path) == "json" && !has_harmless_name(file.path) &&
        (std::ranges::count(file.path, '/') <= 3 || has_likely_name(file.path)))
      paths.push_back(file.path);
  }
  if (paths.size() > few) std::erase_if(paths, std::not_fn(has_likely_name));
  // Each of the files stays open.
  if (paths.size() > few) raise_open_file_limit();
  std::vector<std::string> found;
  for (std::size_t i = 0; i < paths.size() && (i < few || !found.empty()); ++i) {
    std::string absolute = tree.absolute(paths[i]);
    if (tree.source().is_file(absolute) && index_at(location, absolute)) found.push_back(std::move(absolute));
  }
  return found;
}

}  // namespace
}  // namespace coco

std::optional<Reading> detect_coco(Location& location) {
  const Settings& settings = location.settings;
  Reading reading{
      .dataset = {.layout = "coco",
                  .box_format = settings.box_format == BoxFormat::unknown ? BoxFormat::xywh : settings.box_format,
                  .has_objects = true,
                  .files_share_images = true,
                  .records_name_images = true,
                  .lists_every_image = !location.is_file,
                  .is_one_of_several = location.is_file},
      .labels = LabelForm::coco,
      .usual_profile = "coco",
      .takes_image_folder = true};
  std::vector<std::string> found;
  if (!location.is_file) {
    reading.tree = location.tree(location.folder);
    found = coco::find_in_folder(location, *reading.tree);
  } else if (extension_of(location.path) == "json" || !settings.layout.empty()) {
    const std::optional<coco::Index>& index = coco::index_at(location, location.path);
    if (!index) return std::nullopt;
    reading.tree = location.tree(find_root(location.source(), location.folder, index->some_file_names));
    found = {location.path};
  }
  if (found.empty()) return std::nullopt;

  bool names_no_image = true;
  for (const std::string& absolute : found) {
    const std::optional<coco::Index>& index = coco::index_at(location, absolute);
    if (!index || index->is_panoptic) continue;
    IndexEntry& entry = reading.indexes.emplace_back(IndexEntry::at(reading.tree->relative(absolute)));
    const PathsOfFile paths{index->some_file_names, parent_of(entry.path), entry.split,
                            name_of(without_extension(entry.path))};
    const auto base_dir = find_base_dir(*reading.tree, settings, paths);
    entry.base_dir = base_dir.value_or(entry.base_dir);
    names_no_image = names_no_image && !base_dir && !paths.paths.empty();
  }
  if (names_no_image) reading.explained = 0;
  if (reading.indexes.empty())
    fail("datavet cannot read {} yet: COCO's panoptic format is not supported", reading.tree->relative(found.front()));
  return reading;
}

std::unique_ptr<Layout> open_coco(Reading reading, Location& location) {
  return std::make_unique<coco::CocoLayout>(std::move(reading), location);
}

}  // namespace datavet
