#include "layout/voc/voc.hpp"

#include <algorithm>
#include <set>
#include <unordered_set>

#include "layout/class_list.hpp"
#include "layout/coverage/unread.hpp"
#include "layout/file_list.hpp"
#include "layout/side_file_writer.hpp"
#include "layout/voc/image_sets.hpp"
#include "layout/voc/voc_file.hpp"
#include "settings/profile.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet {
namespace {

using voc::IdList;
using voc::ImageSets;
using voc::Item;

const Rule not_jpg{{
    .id = "voc-not-jpg",
    .topic = Topic::label_files,
    .severity = Severity::warning,
    .finds = "Images in the lists of Pascal VOC whose extension is not .jpg.",
    .effect = "VOCDetection, Detectron2 and MMDetection add .jpg to each id, and fail with 'No such file'.",
    .cure = "Convert the images to .jpg files, unless your loader looks for their extension.",
}};

/// Writes the XML files, and the lists without the ids that are quarantined.
class VocWriter : public SideFileWriter {
 public:
  VocWriter(const Layout& layout, const ImageSets& sets, std::string encoding, const std::string& folder,
            Purpose purpose)
      : SideFileWriter(layout, std::move(encoding), folder, purpose), sets_(sets) {
    for (const IdList& list : sets.lists) {
      const auto mends_it = [&](const Finding& finding) { return finding.repaired && finding.source == list.path; };
      is_written_.push_back(purpose == Purpose::check || std::ranges::any_of(layout.findings, mends_it));
    }
  }

  void add(const Sample& sample, const Verdict& verdict) override {
    SideFileWriter::add(sample, verdict);
    const Item& item = sets_.items[sample.index];
    if (verdict.quarantined) {
      dropped_lines_.emplace(item.list, item.line);
    } else {
      kept_ids_.insert(item.id);
    }
  }

  void finish() override {
    for (std::int32_t position = 0; position < std::ssize(sets_.lists); ++position) {
      const IdList& list = sets_.lists[position];
      std::string text;
      for (const IdList::Line& line : list.lines) {
        if (kept_ids_.contains(join_path(list.root, line.id)) && !dropped_lines_.contains({position, line.number})) {
          text += line.id + list.line_break;
        } else {
          is_written_[position] = true;
        }
      }
      if (is_written_[position]) write(list.path, list.path, text);
    }
  }

 private:
  const ImageSets& sets_;
  std::vector<bool> is_written_;
  std::set<std::pair<std::int32_t, std::uint32_t>> dropped_lines_;
  std::unordered_set<std::string> kept_ids_;
};

class VocHistory : public History {
 public:
  using History::History;
  [[nodiscard]] bool may_list_samples(const std::string& file) const override { return contains(file, "ImageSets/"); }
};

class VocLayout : public FileListLayout {
 public:
  VocLayout(std::shared_ptr<const FileTree> files, const std::vector<LabelledImage>& paired, const Location& location)
      : encoding_(location.settings.encoding) {
    const Settings& settings = location.settings;
    tree = std::move(files);
    completes_from_files = true;
    dataset.layout = "voc";
    dataset.profile = load_profile(settings, "voc");
    dataset.classes = declared_classes(settings, *tree, "", findings);
    dataset.box_format = settings.box_format == BoxFormat::unknown ? BoxFormat::xyxy : settings.box_format;
    dataset.traits = {"detection"};
    held.kind = Holdings::Kind::label_files;
    held.has_objects = true;
    held.takes_image_folder = true;

    sets_ = voc::read_image_sets(*tree, paired, !location.is_file, encoding_, findings);
    for (const IdList& list : sets_.lists) held.index_files.push_back(list.path);
    held.accounted_for.insert(sets_.other_lists.begin(), sets_.other_lists.end());
    if (!sets_.lists.empty())
      dataset.traits.push_back(fmt::format("the splits are in {}", parent_of(sets_.lists.front().path)));
    test_has_labels_ = std::ranges::any_of(
        sets_.items, [](const Item& item) { return item.split == "test" && !item.files.label_file.empty(); });
    check_extensions();
    if (!location.is_file) report_masks();
  }

  void complete(Sample& sample) const override {
    const Item& item = sets_.items[sample.index];
    sample.split = item.split;
    if (!item.files.image.empty()) add_image(*tree, item.files.image, sample);
    if (!item.files.label_file.empty()) return voc::read_file_into(*tree, item.files.label_file, encoding_, sample);
    if (item.list < 0) return report_unlabelled(sample);

    const IdList& list = sets_.lists[item.list];
    sample.source = list.path;
    sample.line = item.line;
    sample.record = path_within(list.root, item.id).value_or(item.id);
    if (item.split != "test" || test_has_labels_)
      report(sample.findings, missing_label_file, "the id {} has no XML file", quote(sample.record));
  }

  [[nodiscard]] std::unique_ptr<Sink> writer(const std::string& folder, Purpose purpose) const override {
    return std::make_unique<VocWriter>(*this, sets_, encoding_, folder, purpose);
  }
  [[nodiscard]] std::unique_ptr<History> history(const std::string& encoding) const override {
    return std::make_unique<VocHistory>(*tree, encoding);
  }
  [[nodiscard]] bool has_ignore_index() const override { return false; }

 private:
  [[nodiscard]] std::size_t size() const override { return sets_.items.size(); }

  void check_extensions() {
    const auto is_other = [](const Item& item) {
      return item.list >= 0 && !item.files.image.empty() && !item.files.image.ends_with(".jpg");
    };
    const auto first = std::ranges::find_if(sets_.items, is_other);
    if (first == sets_.items.end()) return;
    report(findings, not_jpg, "the lists have {} with another extension than .jpg, such as {}",
           counted(std::ranges::count_if(sets_.items, is_other), "image"), quote(first->files.image));
  }

  /// Masks have other classes than boxes do, since 0 is the background. So they take a run of their own.
  void report_masks() {
    for (const FileTree::Entry& folder : tree->folders()) {
      if (name_of(folder.path) != "SegmentationClass" || tree->files_under(folder.path).empty()) continue;
      report_unread_part(folder.path, "the masks were not read", findings)
          .advise("To check them in place of the boxes, pass --task segmentation.");
      for (const FileTree::Entry& mask : tree->files_under(folder.path)) held.reported.emplace(mask.path);
    }
  }

  std::string encoding_;
  ImageSets sets_;
  bool test_has_labels_ = false;
};

bool has_masks(const FileTree& tree) {
  return std::ranges::any_of(tree.folders(), [](const FileTree::Entry& folder) {
    return is_one_of(name_of(folder.path), {"SegmentationClass", "masks", "trimaps"});
  });
}

}  // namespace

std::unique_ptr<Layout> open_voc(Location& location) {
  const Settings& settings = location.settings;
  const auto label_files = find_label_files(location, "xml", "voc");
  if (label_files.empty()) return nullptr;
  auto tree = tree_with_images(location);
  if (settings.layout.empty() && settings.task == Task::segmentation && has_masks(*tree)) return nullptr;
  const auto paired = pair_with_images(location, *tree, label_files, [&](std::string_view file) {
    return voc::named_image(*tree, file, settings.encoding);
  });
  require_images(*tree, paired);
  return std::make_unique<VocLayout>(std::move(tree), paired, location);
}

}  // namespace datavet
