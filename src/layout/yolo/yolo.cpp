#include "layout/yolo/yolo.hpp"

#include <set>

#include "layout/file_list.hpp"
#include "layout/locate.hpp"
#include "layout/side_file_writer.hpp"
#include "layout/yolo/discovery.hpp"
#include "loader/hugging_face.hpp"
#include "settings/profile.hpp"
#include "util/file_identity.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet {
namespace yolo {
namespace {

const Rule backgrounds{{
    .id = "yolo-backgrounds",
    .topic = Topic::yolo,
    .severity = Severity::note,
    .finds = "Images without a label file.",
    .effect = "They are trained as pictures with no objects.",
    .cure = "Label them, unless they are meant as backgrounds.",
}};

const Rule no_labels{{
    .id = "yolo-no-labels",
    .topic = Topic::yolo,
    .severity = Severity::error,
    .finds = "A training or validation split with no images, or with no label file at all.",
    .effect = "Ultralytics stops, or goes on with every picture as a background.",
    .cure = "Put the labels in a folder named labels beside the one named images, both in lower case.",
}};

const Rule stale_cache{{
    .id = "yolo-stale-cache",
    .topic = Topic::yolo,
    .severity = Severity::warning,
    .finds = "A labels.cache older than a label file, or a .npy older than its image. datavet never opens either.",
    .effect = "Ultralytics silently reads the .npy, and the cache too if the labels kept their size.",
    .cure = "Delete the old file; Ultralytics makes a new one.",
}};

std::int64_t modified(const FileTree& tree, std::string_view path) {
  return identify(tree.absolute(path)).value_or(FileIdentity{}).modified;
}

class YoloWriter : public SideFileWriter {
 public:
  YoloWriter(const Found& found, std::string yaml_path, const std::string& folder, Purpose purpose)
      : SideFileWriter(folder, purpose), found_(found), yaml_path_(std::move(yaml_path)) {}

  void add(const Sample& sample, const Verdict& verdict) override {
    SideFileWriter::add(sample, verdict);
    const Item& item = found_.images.items[sample.index];
    if (verdict.quarantined && item.list >= 0) dropped_.emplace(item.list, item.line);
  }

  void finish() override {
    if (found_.yaml) write(yaml_path_, found_.yaml->text);
    for (std::int32_t list = 0; list < std::ssize(found_.images.lists); ++list) {
      const ListFile& file = found_.images.lists[list];
      std::string text;
      for (std::uint32_t line = 1; line <= file.lines.size(); ++line) {
        if (!dropped_.contains({list, line})) (text += file.lines[line - 1]) += '\n';
      }
      write(file.path, text);
    }
  }

 private:
  const Found& found_;
  std::string yaml_path_;
  std::set<std::pair<std::int32_t, std::uint32_t>> dropped_;
};

class YoloLayout : public FileListLayout {
 public:
  YoloLayout(Found found, const Settings& settings) : found_(std::move(found)), encoding_(settings.encoding) {
    tree = found_.tree;
    completes_from_files = true;
    dataset.layout = "yolo";
    held.kind = Holdings::Kind::yolo;
    for (const ListFile& list : found_.images.lists) held.index_files.push_back(list.path);
    dataset.profile = load_profile(settings, "ultralytics");
    dataset.classes = found_.classes;
    dataset.box_format = BoxFormat::yolo;
    const Task task = found_.shape.task;
    dataset.traits = {task == Task::pose           ? "pose"
                      : task == Task::obb          ? "oriented boxes"
                      : task == Task::segmentation ? "segmentation"
                                                   : "detection"};
    if (found_.yaml) {
      yaml_path_ = path_within(tree->root(), found_.yaml->path).value_or(found_.yaml->path);
      dataset.traits.push_back(yaml_path_);
      held.index_files.push_back(yaml_path_);
      findings = found_.yaml->findings;
      for (Finding& finding : findings) finding.source = yaml_path_;
    }
    findings.insert(findings.end(), found_.findings.begin(), found_.findings.end());
    check_root_path(*tree, findings);
    check_label_files();
  }

  void complete(Sample& sample) const override {
    const Item& item = found_.images.items[sample.index];
    const FileTree::Entry* entry = tree->file(item.path);
    sample.images.push_back(entry != nullptr ? image_at(*tree, *entry) : ImageFile{.path = std::string(item.path)});
    sample.split = found_.images.splits[item.split];
    const std::string array = std::string(without_extension(item.path)) + ".npy";
    if (tree->file(array) != nullptr) {
      sample.companions.push_back(array);
      check_age(array, item.path, sample);
    }
    const std::string label = label_path_of(item.path);
    if (item.list >= 0 && (entry == nullptr || tree->file(label) == nullptr)) {
      sample.source = found_.images.lists[item.list].path;
      sample.line = item.line;
    }
    if (entry == nullptr || tree->file(label) == nullptr || !read_side_file(*tree, label, encoding_, sample)) return;
    parse_label_file(found_.shape, sample);
    check_shared_stem(*tree, item.path, label, sample);
    if (const std::string cache = std::string(parent_of(label)) + ".cache"; tree->file(cache) != nullptr)
      check_age(cache, label, sample);
  }

  [[nodiscard]] std::unique_ptr<CleanWriter> writer(const std::string& folder, Purpose purpose) const override {
    return std::make_unique<YoloWriter>(found_, yaml_path_, folder, purpose);
  }

  /// A cache holds absolute paths and the old labels, and Ultralytics notices only a change of size.
  [[nodiscard]] bool is_derived(std::string_view path) const override {
    return path.ends_with(".cache") && tree->folder(without_extension(path)) != nullptr;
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

  void check_label_files() {
    const ImageList& images = found_.images;
    std::map<std::string, std::pair<std::uint64_t, std::uint64_t>> splits;  // Images, and those with a label file.
    if (found_.yaml && !images.splits.empty() && !images.splits.front().empty()) {
      for (const std::string& split : images.splits) splits[split];
    }
    std::vector<bool> used(tree->files().size());
    std::set<std::string, std::less<>> label_folders;
    for (const Item& item : images.items) {
      const std::string label = label_path_of(item.path);
      const FileTree::Entry* entry = tree->file(label);
      auto& [all, labelled] = splits[images.splits[item.split]];
      ++all;
      labelled += entry != nullptr ? 1 : 0;
      if (entry != nullptr) used[entry - tree->files().data()] = true;
      // A list may pick some images of a folder, and the labels of the others are no orphans.
      if (item.list < 0 && !label_folders.contains(parent_of(label))) label_folders.emplace(parent_of(label));
    }
    for (const auto& [split, counts] : splits) {
      const std::string name = split.empty() ? "the dataset" : fmt::format("the split '{}'", split);
      const bool is_stray = split.empty() && splits.size() > 1;
      if (counts.second == 0 && split != "test" && !is_stray) {
        report(findings, no_labels, "{} has {} and no label file", name, counted(counts.first, "image"));
      } else if (counts.second < counts.first) {
        report(findings, backgrounds, "{} has no label file for {} of {}", name, grouped(counts.first - counts.second),
               counted(counts.first, "image"));
      }
    }
    for (const FileTree::Entry& file : tree->files()) {
      if (used[&file - tree->files().data()] || extension_of(file.path) != "txt" || is_hidden(file.path) ||
          is_about_dataset(file.path))
        continue;
      if (label_folders.contains(parent_of(file.path))) report_orphan(*tree, file.path, findings);
    }
  }

  Found found_;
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
