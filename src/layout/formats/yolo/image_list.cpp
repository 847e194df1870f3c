#include "layout/formats/yolo/image_list.hpp"

#include "base/path.hpp"
#include "base/text.hpp"
#include "layout/engine/locate.hpp"
#include "layout/engine/paired.hpp"
#include "layout/engine/text_faults.hpp"
#include "layout/formats/yolo/ultralytics.hpp"

namespace datavet::yolo {
namespace {

const Rule same_split{{
    .id = "yolo-same-images",
    .topic = Topic::yolo,
    .severity = Severity::warning,
    .finds = "Two splits in data.yaml that point to the same folder or image list.",
    .effect = "The model is evaluated on images that it was trained on.",
    .cure = "Hold out some images for validation.",
}};

const Rule list_line{{
    .id = "yolo-list-line",
    .topic = Topic::yolo,
    .severity = Severity::error,
    .finds = "A line of an image list that refers to a file in the dataset, but is written in a way that Ultralytics "
             "cannot resolve.",
    .effect = "Ultralytics drops the image, and only prints one line in its log.",
    .cure = "Write ./ followed by the path relative to the list's folder, or use the corrected copy in clean/.",
}};

const Rule hidden_image{{
    .id = "yolo-hidden-image",
    .topic = Topic::yolo,
    .severity = Severity::warning,
    .finds = "A labelled image whose name or subfolder starts with a dot.",
    .effect = "Ultralytics silently skips the image.",
    .cure = "Rename the image and its label file, unless you want them skipped.",
    .is_ruinous_in_most = true,
}};

using ultralytics::Handling;

/// The file that a line refers to: its path from the list's folder, or else the longest suffix of the path that exists.
const FileTree::Entry* find_listed(const FileTree& tree, std::string_view folder, std::string_view line) {
  std::string path = with_slashes(trim(line));
  if (const auto* entry = tree.file(tree.relative(normalise_path(join_path(tree.absolute(folder), path)))))
    return entry;
  if (path.starts_with("./")) return nullptr;
  for (; contains(path, "/"); path.erase(0, path.find('/') + 1)) {
    for (const std::string_view base : {folder, std::string_view()}) {
      if (const auto* entry = tree.file(normalise_path(join_path(base, path)))) return entry;
    }
  }
  return nullptr;
}

/// Whether Ultralytics finds the dataset file that a line refers to.
enum class Reach : std::uint8_t { found, found_from_right_folder, lost };

Reach reach_of(const FileTree& tree, const ultralytics::ListLine& line, std::string_view meant) {
  if (line.opened.empty() || line.handling == Handling::other_extension) return Reach::lost;
  const std::string image = tree.absolute(meant);
  const std::string label = tree.absolute(label_path_of(meant));
  if (is_absolute(line.opened)) {
    const auto is_same = [&](const std::string& opened, const std::string& path) {
      return normalise_path(opened) == path || tree.source().real_path(opened) == tree.source().real_path(path);
    };
    const bool finds_both = is_same(line.opened, image) && is_same(ultralytics::label_path(line.opened), label);
    return finds_both ? Reach::found : Reach::lost;
  }
  // "images/a.jpg" has no slash before "images", so Ultralytics looks for the label next to the image.
  const bool misses_label = ultralytics::label_path(line.opened) != label_path_of(line.opened);
  const bool is_misspelled = contains(line.opened, "\\") || trim(line.opened) != line.opened;
  return misses_label || is_misspelled ? Reach::lost : Reach::found_from_right_folder;
}

/// The folder that "./" refers to in a list. If the list is a link, Ultralytics uses the folder of its target.
std::string folder_meant(const FileTree& tree, const SplitList& list, const std::string& folder_taken,
                         const std::vector<ultralytics::ListLine>& lines, Findings& findings) {
  std::string own(parent_of(list.path));
  const auto first = std::ranges::find_if(lines, [](const auto& line) { return line.text.starts_with("./"); });
  if (first == lines.end() || tree.source().real_path(tree.absolute(own)) == folder_taken) return own;
  if (tree.source().is_file(first->opened)) return tree.relative(folder_taken);
  report(findings, list_line, "the list is a link, so its paths are resolved from the folder of the link's target")
      .at(list.path)
      .advise("Replace the link with a copy of the list.");
  return own;
}

void add_list(const FileTree& tree, const std::string& absolute, const Settings& settings, ImageList& images,
              Findings& findings) {
  SplitList& list = images.lists.emplace_back(tree, tree.relative(absolute), settings.encoding, findings);
  const Text& text = *list.content;
  const std::string folder_taken(parent_of(tree.source().real_path(absolute)));
  auto lines = ultralytics::lines_of_list(text.utf8, folder_taken);
  const std::string folder = folder_meant(tree, list, folder_taken, lines, findings);
  // From here on, check the lines as if the list were in its intended folder.
  if (tree.absolute(folder) != folder_taken) lines = ultralytics::lines_of_list(text.utf8, tree.absolute(folder));

  Occurrences fragile;
  Occurrences wrong;
  Occurrences ignored;
  for (SplitList::Line& listed : list.lines) {
    const ultralytics::ListLine& line = lines[listed.number - 1];
    if (trim(line.text).empty()) continue;
    const auto* entry = find_listed(tree, folder, line.text);
    const std::string named = tree.relative(normalise_path(join_path(tree.absolute(folder), trim(line.text))));
    const Handling handling = ultralytics::handling_by_extension(named);
    if (handling != Handling::loaded && (entry != nullptr || tree.source().is_file(tree.absolute(named)))) {
      report_skipped(entry != nullptr ? entry->path : named, findings);
    } else if (handling == Handling::other_extension) {
      ignored.add(listed.number);
    }
    if (handling == Handling::other_extension) continue;

    listed.pair = static_cast<std::uint32_t>(images.items.size());
    images.items.push_back({(entry != nullptr ? entry : tree.entry_for(named))->path,
                            static_cast<std::uint16_t>(images.parts.size() - 1), true});
    if (entry == nullptr && !(is_absolute(named) && tree.source().is_file(named))) continue;
    const std::string_view path = images.items.back().path;
    const Reach reach = reach_of(tree, line, path);
    if (reach == Reach::lost) wrong.add(listed.number);
    if (reach == Reach::found_from_right_folder) fragile.add(listed.number);
    // In a fixed copy, an absolute path would still point to the original dataset.
    const bool becomes_relative = settings.repairs.make_paths_relative && is_absolute(line.text);
    if (reach == Reach::found && !becomes_relative) continue;
    const Rule& fault = reach == Reach::lost ? list_line : fragile_path;
    const auto below = path_within(folder, path);
    list.repairs[listed.number] = {reach == Reach::found ? &path_form : &fault,
                                   below && !contains(*below, "./") ? "./" + std::string(*below) : tree.absolute(path)};
  }
  if (settings.repairs.make_paths_relative) repair_quietly(findings, path_form).at(list.path).mark_repaired();
  report_passed_over(findings, fragile_path, fragile, "bare relative path", list.path);
  report_passed_over(findings, list_line, wrong, "wrongly written path", list.path);
  if (ignored.count == 0) return;
  report(findings, skipped_extension, "the list has {} without an image extension at the end",
         counted(ignored.count, "line"))
      .at(list.path, ignored.first_line)
      .advise("Write one image path on each line, with nothing after it.");
}

/// Whether a hidden file is an image that someone labelled, and not what an editor or an archiver left.
bool is_labelled(const FileTree& tree, const ImageList& images, const ListedImage& item) {
  if (!has_image_name(item.path) || contains(item.path, ".ipynb_checkpoints/")) return false;
  const LabelPlace label = find_label(tree, images, item);
  return !label.found.empty() && holds_rows(tree, label.found, images.encoding);
}

void add_folder(const FileTree& tree, ImageList& images, Findings& findings) {
  const auto part = static_cast<std::uint16_t>(images.parts.size() - 1);
  for (const auto& [entry, handling] : ultralytics::files_of_folder(tree, images.parts.back().path)) {
    const ListedImage item{entry->path, part};
    if (handling == Handling::loaded || handling == Handling::loaded_by_old_releases) images.items.push_back(item);
    if (handling == Handling::loaded_by_old_releases ||
        (handling == Handling::other_extension && has_image_name(item.path)))
      report_skipped(item.path, findings);
    if (handling == Handling::hidden && is_labelled(tree, images, item))
      report(findings, hidden_image, "the image is skipped, because a name in its path starts with a dot")
          .about(item.path);
  }
}

}  // namespace

ImageList list_images(const FileTree& tree, const std::vector<SplitPath>& splits, const Settings& settings,
                      Findings& findings) {
  ImageList images{.encoding = settings.encoding};
  for (const SplitPath& split : splits) {
    const SplitPath& first = *std::ranges::find(splits, split.path, &SplitPath::path);
    const std::string relative = tree.relative(split.path);
    if (&first != &split) {
      report(findings, same_split, "the splits {} and {} are the same images", quote(first.split), quote(split.split))
          .about(relative);
      continue;
    }
    images.parts.push_back({split.split, relative, split.target});
    if (tree.source().is_folder(split.path)) {
      add_folder(tree, images, findings);
    } else {
      add_list(tree, split.path, settings, images, findings);
    }
  }
  return images;
}

}  // namespace datavet::yolo
