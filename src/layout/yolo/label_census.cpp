#include "layout/yolo/label_census.hpp"

#include <map>

#include "layout/file_list.hpp"
#include "layout/yolo/label_places.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet::yolo {
namespace {

const Rule backgrounds{{
    .id = "yolo-backgrounds",
    .topic = Topic::yolo,
    .severity = Severity::note,
    .finds = "Images without a label file.",
    .effect = "These images are trained as backgrounds, with no objects.",
    .cure = "Label the images, unless they are meant as backgrounds.",
}};

const Rule no_labels{{
    .id = "yolo-no-labels",
    .topic = Topic::yolo,
    .severity = Severity::error,
    .finds = "A training or validation split that has no images, no label files, or no object with a non-zero area.",
    .effect = "Ultralytics stops, or treats every image in the split as a background.",
    .cure =
        "Put the labels in a folder named labels next to the folder named images. Both names must be in lower case.",
}};

struct SplitCensus {
  std::uint64_t images = 0;
  std::uint64_t label_files = 0;
  bool has_objects = false;
};

/// An unreadable file or row counts as an object, because it is reported separately.
bool has_objects(const Found& found, const std::string& label) {
  std::optional<std::string> text = label_text(*found.tree, label);
  if (!text) return true;
  Sample sample{.record = std::move(*text)};
  parse_label_file(found.shape, sample);
  if (sample.annotations.empty()) return !sample.findings.empty() && sample.original.empty();
  return std::ranges::any_of(sample.annotations, [](const Annotation& row) {
    return row.box.empty() || (row.box[2] != 0 && row.box[3] != 0);
  });
}

void report_splits(const std::map<std::string, SplitCensus>& splits, Findings& findings) {
  for (const auto& [split, census] : splits) {
    const std::string name = split.empty() ? "the dataset" : fmt::format("the split '{}'", split);
    const bool is_stray = split.empty() && splits.size() > 1;
    const bool needs_labels = split != "test" && !is_stray;
    if (needs_labels && census.label_files == 0) {
      Finding& finding =
          report(findings, no_labels, "{} has {} and no label file", name, counted(census.images, "image"));
      if (census.images == 0) finding.advise("Put images in the split, or correct its path in data.yaml.");
    } else if (needs_labels && !census.has_objects) {
      report(findings, no_labels, "{} has no object: its label files are empty, or hold only boxes with zero area",
             name)
          .advise("Export the labels again.");
    } else if (census.label_files < census.images) {
      report(findings, backgrounds, "{} has no label file for {} of {}", name,
             grouped(census.images - census.label_files), counted(census.images, "image"));
    }
  }
}

using Folders = std::set<std::string, std::less<>>;

/// Whether the file is directly in a label folder, or at any depth below one that is inside a folder named labels.
bool is_among_labels(std::string_view path, const Folders& label_folders) {
  std::string_view folder = parent_of(path);
  if (label_folders.contains(folder)) return true;
  for (; contains(fmt::format("/{}/", folder), "/labels/"); folder = parent_of(folder)) {
    if (label_folders.contains(folder)) return true;
  }
  return false;
}

}  // namespace

std::set<std::string> take_label_census(const Found& found, Findings& findings) {
  const FileTree& tree = *found.tree;
  const ImageList& images = found.images;
  std::map<std::string, SplitCensus> splits;
  Folders label_folders;
  if (found.yaml && !images.parts.empty() && !images.parts.front().split.empty()) {
    for (const SplitPart& part : images.parts) {
      splits[part.split];
      if (tree.folder(part.path) != nullptr) label_folders.emplace(parent_of(label_path_of(part.path + "/any.jpg")));
    }
  }

  std::vector<const Item*> users(tree.files().size());
  std::set<std::string> shared;
  for (const Item& item : images.items) {
    const LabelPlace label = find_label(tree, images, item);
    SplitCensus& census = splits[images.parts[item.part].split];
    ++census.images;
    // A list may select only some images of a folder, so the labels of the others are not orphans.
    const std::string_view folder = parent_of(label.sought);
    if (item.list < 0 && !label_folders.contains(folder)) label_folders.emplace(folder);
    if (label.found.empty()) continue;
    ++census.label_files;
    census.has_objects = census.has_objects || has_objects(found, label.found);
    const FileTree::Entry* entry = tree.file(label.found);
    if (entry == nullptr) continue;
    const Item*& user = users[entry - tree.files().data()];
    if (user != nullptr && user->path != item.path) shared.insert(label.found);
    user = &item;
  }
  report_splits(splits, findings);

  for (const FileTree::Entry& file : tree.files()) {
    if (users[&file - tree.files().data()] != nullptr || extension_of(file.path) != "txt" || is_hidden(file.path) ||
        is_about_dataset(file.path) || std::ranges::count(images.lists, file.path, &ListFile::path) > 0)
      continue;
    if (is_among_labels(file.path, label_folders)) report_orphan(tree, file.path, findings);
  }
  return shared;
}

}  // namespace datavet::yolo
