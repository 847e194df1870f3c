#include "layout/coco/coco.hpp"

#include <functional>
#include <set>

#include "layout/class_list.hpp"
#include "layout/coco/history.hpp"
#include "layout/coco/records.hpp"
#include "layout/coco/writer.hpp"
#include "layout/coverage/refusals.hpp"
#include "layout/image_folder.hpp"
#include "layout/record_layout.hpp"
#include "loader/coco_trainers_classes.hpp"
#include "model/splits.hpp"
#include "parse/json.hpp"
#include "settings/profile.hpp"
#include "util/fail.hpp"
#include "util/machine.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet {
namespace coco {
namespace {

using Indexed = std::vector<std::pair<std::string, Index>>;

/// Finds the folder that the file's image paths are relative to. If every split has the same image names, the folder
/// named after this file's split is preferred.
PathFrame frame_of(const FileTree& tree, const CocoFile& file) {
  const auto& names = file.index.some_file_names;
  const std::string_view folder = parent_of(file.path);
  const auto holds = [&](std::string_view base) {
    const auto exists = [&](const std::string& name) {
      return tree.file(normalise_path(join_path(base, name))) != nullptr;
    };
    return 2 * std::ranges::count_if(names, exists) > std::ssize(names);
  };
  if (holds(folder)) return {std::string(folder)};
  // CVAT's subsets may have any name: instances_night.json describes images/night.
  for (const FileTree::Entry& other : tree.folders()) {
    if (without_extension(file.path).ends_with(fmt::format("_{}", name_of(other.path))) &&
        parent_of(folder) == other.path.substr(0, parent_of(folder).size()) && holds(other.path))
      return {std::string(other.path)};
  }
  for (const FileTree::Entry& other : tree.folders()) {
    if (!file.split.empty() && split_by_folder_or_name(other.path) == file.split && holds(other.path))
      return {std::string(other.path)};
  }
  return find_frame(tree, folder, names).value_or(PathFrame{std::string(folder)});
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

class CocoLayout : public RecordLayout {
 public:
  CocoLayout(std::shared_ptr<const FileTree> listing, Indexed indexed, const Location& location)
      : renumbers_id_zero_(location.settings.repairs.renumber_id_zero) {
    const Settings& settings = location.settings;
    tree = std::move(listing);
    dataset.layout = "coco";
    held.kind = Holdings::Kind::coco;
    held.has_objects = true;
    held.takes_image_folder = true;
    dataset.profile = load_profile(settings, "coco");
    dataset.box_format = settings.box_format == BoxFormat::unknown ? BoxFormat::xywh : settings.box_format;
    held.lists_every_image = !location.is_file;
    held.is_one_of_several = location.is_file;
    const auto add_trait = [&](std::string_view trait) {
      if (std::ranges::count(dataset.traits, trait) == 0) dataset.traits.emplace_back(trait);
    };
    std::vector<CocoContents> contents;
    for (auto& [path, index] : indexed) {
      CocoFile& file = files_.emplace_back(std::move(path), std::move(index), dataset.profile, settings, findings);
      held.index_files.push_back(file.path);
      file.frame = settings.images.empty()
                       ? frame_of(*tree, file)
                       : frame_in_image_folder(*tree, settings, file.split, file.index.some_file_names);
      contents.push_back(file.contents());
      total_ += file.index.images.size();
      add_trait(task_name(file));
    }
    add_trait(files_.size() == 1 ? files_.front().path : counted(files_.size(), "JSON file"));
    check_coco_files(contents, findings);
    dataset.classes = coco_classes(contents, settings, findings);
    if (dataset.classes.by_id.empty()) dataset.classes = classes_from_settings(settings);
    // A broken file may be the reason why there are no labels, and its finding is the more useful message.
    const auto is_fault = [&](const Finding& finding) {
      return !finding.repaired && dataset.profile.severity(find_rule(finding.rule)) == Severity::error;
    };
    if (std::ranges::none_of(findings, is_fault)) require_labels_for_flags(files_, settings);
  }

  bool next(Sample& sample) override {
    while (part_ < files_.size() && image_ == files_[part_].index.images.size()) {
      ++part_;
      image_ = 0;
    }
    if (part_ == files_.size()) return false;
    sample.part = part_;
    // For now this is the image's position, which `complete` replaces with the real line number.
    sample.line = image_;
    ++image_;
    ++started_;
    return true;
  }

  void complete(Sample& sample) const override {
    read_sample(*tree, files_[sample.part], sample.line, renumbers_id_zero_, sample);
  }

  [[nodiscard]] double progress() const override { return static_cast<double>(started_) / std::max<double>(total_, 1); }

  [[nodiscard]] bool has_texts() const override { return std::ranges::any_of(files_, &CocoFile::has_captions); }
  [[nodiscard]] bool files_share_images() const override { return true; }

  [[nodiscard]] std::unique_ptr<History> history(const std::string& encoding) const override {
    return make_history(*tree, encoding);
  }

  [[nodiscard]] std::unique_ptr<Sink> writer(const std::string& folder, Purpose purpose) const override {
    return make_writer(files_, dataset.profile, folder, purpose);
  }

 private:
  std::deque<CocoFile> files_;
  bool renumbers_id_zero_;
  std::uint64_t total_ = 0;
  std::uint64_t started_ = 0;
  std::uint32_t part_ = 0;
  std::size_t image_ = 0;
};

bool has_likely_name(std::string_view path) {
  const std::string name = to_lower(name_of(path));
  return contains(name, "coco") || contains(name, "instances") || contains(name, "annotations") ||
         is_split_name(without_extension(name));
}

/// A dataset with one JSON file per image has too many files to open. So if there are many, or they are deeply nested,
/// only likely names are tried, and the search stops if the first few are not COCO files.
Indexed index_folder(const FileTree& tree, const std::string& encoding) {
  constexpr std::size_t few = 200;
  std::vector<std::string_view> paths;
  for (const FileTree::Entry& file : tree.files()) {
    if (extension_of(file.path) == "json" && !is_hidden(file.path) &&
        (std::ranges::count(file.path, '/') <= 3 || has_likely_name(file.path)))
      paths.push_back(file.path);
  }
  if (paths.size() > few) std::erase_if(paths, std::not_fn(has_likely_name));
  // Each of the files stays open.
  if (paths.size() > few) raise_open_file_limit();
  Indexed indexed;
  for (std::size_t i = 0; i < paths.size() && (i < few || !indexed.empty()); ++i) {
    const std::string absolute = tree.absolute(paths[i]);
    if (!tree.source().is_file(absolute)) continue;
    if (auto index = index_file(tree.source(), absolute, encoding)) indexed.emplace_back(paths[i], std::move(*index));
  }
  return indexed;
}

}  // namespace
}  // namespace coco

std::unique_ptr<Layout> open_coco(Location& location) {
  const std::string& encoding = location.settings.encoding;
  coco::Indexed indexed;
  std::shared_ptr<const FileTree> tree;
  if (location.is_file) {
    auto index = extension_of(location.path) == "json" || !location.settings.layout.empty()
                     ? coco::index_file(location.source(), location.path, encoding)
                     : std::nullopt;
    if (!index) return nullptr;
    tree = location.tree(find_root(location.source(), location.folder, index->some_file_names));
    indexed.emplace_back(tree->relative(location.path), std::move(*index));
  } else {
    tree = location.tree(location.folder);
    indexed = coco::index_folder(*tree, encoding);
  }
  if (indexed.empty()) return nullptr;
  const std::string first = indexed.front().first;
  std::erase_if(indexed, [](const auto& file) { return file.second.is_panoptic; });
  if (indexed.empty()) fail("datavet cannot read {} yet: COCO's panoptic format is not supported", first);
  return std::make_unique<coco::CocoLayout>(std::move(tree), std::move(indexed), location);
}

}  // namespace datavet
