#include "loader/differences.hpp"

#include <map>

#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet {

const Rule ignored_labels{{
    .id = "loader-ignores-labels",
    .topic = Topic::dataset,
    .severity = Severity::warning,
    .finds = "Labels or captions in a format that the profile's loader does not read.",
    .effect = "{loader} fails, or loads the images without their labels or captions.",
    .cure = "Convert the labels or captions to a format that the loader reads, or choose the profile of the loader "
            "that you train with.",
}};

const Rule skipped_images{{
    .id = "loader-skips-images",
    .topic = Topic::dataset,
    .severity = Severity::error,
    .finds = "A folder of samples that the profile's loader does not search.",
    .effect = "{loader} silently skips these samples.",
    .cure = "Rename or move the folder.",
}};

const Rule misread_split{{
    .id = "loader-misreads-split",
    .topic = Topic::dataset,
    .severity = Severity::error,
    .finds = "A split folder whose name the profile's loader does not recognise, such as Train or training.",
    .effect = "{loader} mixes the splits, treats them as classes, or stops.",
    .cure = "Name the folders train, val and test.",
}};

void report_ignored_labels(const Holdings& held, Findings& findings) {
  using Kind = Holdings::Kind;
  static const std::map<Kind, std::string_view> forms{
      {Kind::class_folders, "the classes are the names of folders"},
      {Kind::manifests, "the labels are in a manifest"},
      {Kind::captions, "the captions are in text files next to the images"},
      {Kind::masks, "the labels are masks"},
      {Kind::yolo, "the labels are in YOLO's text files"},
      {Kind::coco, "the labels are in COCO's JSON"},
      {Kind::shards, "the samples are in tar shards"},
      {Kind::tables, "the samples are in Parquet or Arrow files"},
      {Kind::label_files, "the labels are in the files of Pascal VOC, LabelMe or CVAT"},
      {Kind::pairs, "the images are in pairs of folders"},
  };
  report(findings, ignored_labels, "{}, which this loader does not read", forms.at(held.kind));
}

void report_skipped_images(const Holdings& held, const std::function<Skipping(std::string_view)>& ask,
                           Findings& findings) {
  std::map<std::string_view, std::uint64_t> pictures_by_folder;
  for (const FileTree::Entry* picture : held.pictures) ++pictures_by_folder[parent_of(picture->path)];
  std::map<std::string_view, std::pair<Skipping, std::uint64_t>> blamed;
  for (const auto& [folder, pictures] : pictures_by_folder) {
    const Skipping skipping = ask(folder);
    if (skipping.why.empty()) continue;
    auto& [reason, total] = blamed.try_emplace(skipping.folder, skipping, 0).first->second;
    total += pictures;
  }
  for (const auto& [folder, skipped] : blamed) {
    const auto& [skipping, pictures] = skipped;
    Finding& finding = report(findings, skipped_images, "{} {} skipped, because {}", counted(pictures, "image"),
                              pictures == 1 ? "is" : "are", skipping.why);
    finding.about(folder).hint = skipping.cure;
  }
}

void report_linked_subfolders(const FileTree& tree, const Holdings& held, Findings& findings) {
  const auto why_skipped = [&](std::string_view folder) -> Skipping {
    const std::string* root = class_root_of(held, folder);
    if (root == nullptr) return {};
    const auto is_link_in_class = [&](std::string_view at) {
      return parent_of(at) != *root && tree.folder(at)->linked &&
             tree.source().read_link(tree.absolute(at)).has_value();
    };
    const std::string_view link = outermost_folder(*root, folder, is_link_in_class);
    if (link.empty()) return {};
    return {link, "the folder is a link inside a class folder",
            "Replace the link with a real folder, and link each file in it separately."};
  };
  report_skipped_images(held, why_skipped, findings);
}

std::string_view outermost_folder(std::string_view top, std::string_view folder,
                                  const std::function<bool(std::string_view)>& fits) {
  std::string_view found;
  for (; folder.size() > top.size(); folder = parent_of(folder)) {
    if (fits(folder)) found = folder;
  }
  return found;
}

const std::string* class_root_of(const Holdings& held, std::string_view path) {
  const auto holds = [&](const std::string& root) { return path_within(root, path).has_value(); };
  const auto found = std::ranges::find_if(held.class_roots, holds);
  return found == held.class_roots.end() ? nullptr : &*found;
}

}  // namespace datavet
