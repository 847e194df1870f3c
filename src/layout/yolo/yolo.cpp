#include "layout/yolo/yolo.hpp"

#include <set>

#include "layout/file_list.hpp"
#include "layout/locate.hpp"
#include "layout/side_file_writer.hpp"
#include "layout/yolo/discovery.hpp"
#include "layout/yolo/label_census.hpp"
#include "layout/yolo/label_places.hpp"
#include "loader/hugging_face.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet {
namespace yolo {
namespace {

const Rule misplaced_label{{
    .id = "yolo-misplaced-label",
    .topic = Topic::yolo,
    .severity = Severity::error,
    .finds = "A label file that is not where Ultralytics looks for it: it is next to its image in a folder named "
             "images, or its path replaces the wrong one of several folders named images with labels.",
    .effect = "Ultralytics replaces the last folder named images in the image's path with labels, finds no file there, "
              "and trains on the image as a background.",
    .cure = "Move the label file to where Ultralytics looks for it. The copy in clean/ is already in the right place.",
}};

const Rule stale_cache{{
    .id = "yolo-stale-cache",
    .topic = Topic::yolo,
    .severity = Severity::warning,
    .finds = "A labels.cache that is older than a label file, or a .npy file that is older than its image. datavet "
             "never opens these files.",
    .effect = "Ultralytics silently reads a stale .npy file instead of the image. It also reuses a stale labels.cache "
              "if the size of the label files has not changed.",
    .cure = "Delete the old file; Ultralytics makes a new one.",
}};

std::int64_t modified(const FileTree& tree, std::string_view path) { return tree.stat(path).identity.modified; }

/// A label file outside the dataset's folder is checked, but it is not written to clean/ and `fix` must not change it.
void rule_out_repairs(Sample& sample) {
  std::erase(sample.companions, sample.source);
  for (Finding& finding : sample.findings) finding.cured(false);
  for (Annotation& annotation : sample.annotations) {
    annotation.category.span = {};
    annotation.box_span = {};
    annotation.parts.clear();
  }
}

class YoloWriter : public SideFileWriter {
 public:
  YoloWriter(const Layout& layout, const Found& found, std::string yaml_path, std::string encoding,
             const std::string& folder, Purpose purpose)
      : SideFileWriter(layout, std::move(encoding), folder, purpose), found_(found), yaml_path_(std::move(yaml_path)) {}

  void add(const Sample& sample, const Verdict& verdict) override {
    const Item& item = found_.images.items[sample.index];
    if (!verdict.quarantined && std::ranges::count(verdict.findings, misplaced_label.id, &Finding::rule) > 0) {
      write(sample.source, label_path_of(item.path), apply_edits(sample.record, verdict.edits, sample.syntax));
    } else {
      SideFileWriter::add(sample, verdict);
    }
    if (verdict.quarantined && item.list >= 0) dropped_.emplace(item.list, item.line);
  }

  void finish() override {
    if (found_.yaml) write(yaml_path_, yaml_path_, found_.yaml->text, /*allows_mark=*/true);
    for (std::int32_t list = 0; list < std::ssize(found_.images.lists); ++list) {
      const ListFile& file = found_.images.lists[list];
      std::string text;
      for (std::uint32_t line = 1; line <= file.lines.size(); ++line) {
        if (!dropped_.contains({list, line})) text += file.lines[line - 1] + file.line_break;
      }
      if (!file.ends_in_break && text.ends_with(file.line_break)) text.resize(text.size() - file.line_break.size());
      write(file.path, file.path, text);
    }
  }

 private:
  const Found& found_;
  std::string yaml_path_;
  std::set<std::pair<std::int32_t, std::uint32_t>> dropped_;
};

class YoloHistory : public History {
 public:
  using History::History;

  /// A list of images can have any name.
  [[nodiscard]] bool may_list_samples(const std::string& file) const override {
    return extension_of(file) == "txt" && !contains("/" + file, "/labels/");
  }
};

std::string task_name(Task task) {
  switch (task) {
    case Task::pose: return "pose";
    case Task::obb: return "oriented boxes";
    case Task::segmentation: return "segmentation";
    default: return "detection";
  }
}

class YoloLayout : public FileListLayout {
 public:
  YoloLayout(Found found, const Settings& settings) : found_(std::move(found)), encoding_(settings.encoding) {
    tree = found_.tree;
    completes_from_files = true;
    dataset.layout = "yolo";
    held.kind = Holdings::Kind::yolo;
    held.has_objects = true;
    for (const ListFile& list : found_.images.lists) held.index_files.push_back(list.path);
    dataset.profile = found_.profile;
    dataset.classes = found_.classes;
    dataset.channels = found_.channels;
    // Without a data.yaml the dataset may be for Darknet, which takes labels from beside the images.
    minds_label_places_ = found_.yaml || (!settings.rules.empty() && dataset.profile.loads_like == "ultralytics");
    dataset.box_format = BoxFormat::yolo;
    dataset.traits = {task_name(found_.shape.task)};
    if (found_.yaml) {
      yaml_path_ = tree->relative(found_.yaml->path);
      dataset.traits.push_back(yaml_path_);
      held.index_files.push_back(yaml_path_);
      findings = found_.yaml->findings;
      for (Finding& finding : findings) finding.source = yaml_path_;
    }
    findings.insert(findings.end(), found_.findings.begin(), found_.findings.end());
    check_brackets_in_root();
    shared_labels_ = take_label_census(found_, findings);
    found_.shape.mends_rows = dataset.profile.reports(row_syntax);
  }

  void complete(Sample& sample) const override {
    const Item& item = found_.images.items[sample.index];
    const FileTree::Entry* entry = tree->file(item.path);
    sample.images.push_back(entry != nullptr ? image_at(*tree, *entry) : ImageFile{.path = std::string(item.path)});
    sample.split = found_.images.parts[item.part].split;
    const std::string array = std::string(without_extension(item.path)) + ".npy";
    if (tree->file(array) != nullptr) {
      sample.companions.push_back(array);
      check_age(array, item.path, sample);
    }
    const LabelPlace label = find_label(*tree, found_.images, item);
    const bool has_image =
        entry != nullptr || (is_absolute(item.path) && tree->source().is_file(std::string(item.path)));
    if (has_image && !label.found.empty()) {
      read_label(item, label, sample);
    } else if (item.list >= 0) {
      sample.source = found_.images.lists[item.list].path;
      sample.line = item.line;
    }
  }

  [[nodiscard]] std::unique_ptr<Sink> writer(const std::string& folder, Purpose purpose) const override {
    return std::make_unique<YoloWriter>(*this, found_, yaml_path_, encoding_, folder, purpose);
  }

  /// A cache holds absolute paths and the old labels, and Ultralytics notices only a change of size.
  [[nodiscard]] bool is_derived(std::string_view path) const override {
    return path.ends_with(".cache") && tree->folder(without_extension(path)) != nullptr;
  }

  /// Ultralytics drops an image with any class that is out of range.
  [[nodiscard]] bool has_ignore_index() const override { return false; }

  [[nodiscard]] std::unique_ptr<History> history(const std::string& encoding) const override {
    return std::make_unique<YoloHistory>(*tree, encoding);
  }

 private:
  [[nodiscard]] std::size_t size() const override { return found_.images.items.size(); }

  void check_age(const std::string& derived, std::string_view source, Sample& sample) const {
    // Copying or checking out a dataset writes its files in any order, within moments of each other.
    constexpr std::int64_t slack_nanoseconds = 2'000'000'000;
    if (modified(*tree, derived) + slack_nanoseconds >= modified(*tree, source)) return;
    report(sample.findings, stale_cache, "the file is stale: it is older than {}", quote(source))
        .about(derived)
        .set_aside();
  }

  void read_label(const Item& item, const LabelPlace& label, Sample& sample) const {
    if (read_side_file(*tree, label.found, encoding_, sample)) {
      parse_label_file(found_.shape, sample);
      if (shared_labels_.contains(label.found)) check_shared_stem(*tree, item.path, label.found, sample);
      if (label.is_misplaced() && minds_label_places_)
        report(sample.findings, misplaced_label, "Ultralytics looks for the label file at {}", quote(label.sought))
            .cured();
      if (const std::string cache = std::string(parent_of(label.found)) + ".cache"; tree->file(cache) != nullptr)
        check_age(cache, label.found, sample);
    }
    if (is_absolute(label.found)) rule_out_repairs(sample);
  }

  /// Ultralytics treats the path of a folder as a glob pattern, but not the path of a list.
  void check_brackets_in_root() {
    if (found_.images.lists.size() == found_.images.parts.size()) return;
    const std::size_t earlier = findings.size();
    check_root_path(*tree, findings);
    if (findings.size() > earlier) findings.back().advise("Rename the folder that has the brackets.");
  }

  Found found_;
  std::set<std::string> shared_labels_;
  bool minds_label_places_ = false;
  std::string encoding_;
  std::string yaml_path_;
};

}  // namespace
}  // namespace yolo

std::unique_ptr<Layout> open_yolo(Location& location) {
  auto found = yolo::discover(location);
  return found ? std::make_unique<yolo::YoloLayout>(std::move(*found), location.settings) : nullptr;
}

}  // namespace datavet
