#include "layout/yolo/image_list.hpp"

#include "layout/file_list.hpp"
#include "layout/text_faults.hpp"
#include "layout/yolo/label_places.hpp"
#include "loader/ultralytics.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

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
}};

using ultralytics::Fate;

/// The file that a line refers to: its path from the list's folder, or else the longest suffix of the path that exists.
const FileTree::Entry* find_listed(const FileTree& tree, std::string_view folder, std::string_view line) {
  std::string path = replace_all(trim(line), "\\", "/");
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
  if (line.opened.empty() || line.fate == Fate::other_extension) return Reach::lost;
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
std::string folder_meant(const FileTree& tree, const ListFile& list, const std::string& folder_taken,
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

void add_list(const FileTree& tree, const std::string& absolute, const Profile& profile, const Settings& settings,
              ImageList& images, Findings& findings) {
  ListFile& list = images.lists.emplace_back(ListFile{tree.relative(absolute)});
  const Text text = read_text(tree.open(absolute), std::size_t{4} << 30, settings.encoding);
  if (contains(text.utf8, "\r")) list.line_break = contains(text.utf8, "\n") ? "\r\n" : "\r";
  list.ends_in_break = text.utf8.ends_with('\n') || text.utf8.ends_with('\r');
  report_encoding(findings, text.encoding, list.path);
  if (report_undecodable(findings, text.utf8)) findings.back().at(list.path);
  const std::string folder_taken(parent_of(tree.source().real_path(absolute)));
  auto lines = ultralytics::lines_of_list(text.utf8, folder_taken);
  const std::string folder = folder_meant(tree, list, folder_taken, lines, findings);
  // From here on, check the lines as if the list were in its intended folder.
  if (tree.absolute(folder) != folder_taken) lines = ultralytics::lines_of_list(text.utf8, tree.absolute(folder));

  Occurrences fragile;
  Occurrences wrong;
  Occurrences ignored;
  for (const ultralytics::ListLine& line : lines) {
    std::string& written = list.lines.emplace_back(line.text);
    if (trim(line.text).empty()) continue;
    const auto* entry = find_listed(tree, folder, line.text);
    const std::string named = tree.relative(normalise_path(join_path(tree.absolute(folder), trim(line.text))));
    const Fate fate = ultralytics::fate_by_extension(named);
    if (fate != Fate::loaded && (entry != nullptr || tree.source().is_file(tree.absolute(named)))) {
      report_skipped(entry != nullptr ? entry->path : named, findings);
    } else if (fate == Fate::other_extension) {
      ignored.add(list.lines.size());
    }
    if (fate == Fate::other_extension) continue;

    images.items.push_back({entry != nullptr ? entry->path : images.missing.emplace_back(named),
                            static_cast<std::uint16_t>(images.parts.size() - 1),
                            static_cast<std::int32_t>(images.lists.size() - 1),
                            static_cast<std::uint32_t>(list.lines.size())});
    if (entry == nullptr && !(is_absolute(named) && tree.source().is_file(named))) continue;
    const std::string_view path = images.items.back().path;
    const Reach reach = reach_of(tree, line, path);
    if (reach == Reach::lost) wrong.add(list.lines.size());
    if (reach == Reach::found_from_right_folder) fragile.add(list.lines.size());
    // In a fixed copy, an absolute path would still point to the original dataset.
    const bool becomes_relative = makes_paths_relative(settings, profile) && is_absolute(line.text);
    const Rule& rule = reach == Reach::lost ? list_line : fragile_path;
    const bool is_rewritten = reach == Reach::found ? becomes_relative : profile.reports(rule);
    if (!is_rewritten) continue;
    const auto below = path_within(folder, path);
    written = below && !contains(*below, "./") ? "./" + std::string(*below) : tree.absolute(path);
  }
  report_passed_over(findings, fragile_path, fragile, "bare relative path", list.path);
  report_passed_over(findings, list_line, wrong, "wrongly written path", list.path);
  if (ignored.count == 0) return;
  report(findings, skipped_extension, "the list has {} without an image extension at the end",
         counted(ignored.count, "line"))
      .at(list.path, ignored.first_line)
      .advise("Write one image path on each line, with nothing after it.");
}

/// Whether a hidden file is an image that someone labelled, and not what an editor or an archiver left.
bool is_labelled(const FileTree& tree, const ImageList& images, const Item& item) {
  if (!has_image_name(item.path) || contains(item.path, ".ipynb_checkpoints/")) return false;
  const LabelPlace label = find_label(tree, images, item);
  return !label.found.empty() && holds_rows(tree, label.found);
}

void add_folder(const FileTree& tree, ImageList& images, Findings& findings) {
  const auto part = static_cast<std::uint16_t>(images.parts.size() - 1);
  for (const auto& [entry, fate] : ultralytics::files_of_folder(tree, images.parts.back().path)) {
    const Item item{entry->path, part};
    if (fate == Fate::loaded || fate == Fate::loaded_by_old_releases) images.items.push_back(item);
    if (fate == Fate::loaded_by_old_releases || (fate == Fate::other_extension && has_image_name(item.path)))
      report_skipped(item.path, findings);
    if (fate == Fate::hidden && is_labelled(tree, images, item))
      report(findings, hidden_image, "the image is skipped, because a name in its path starts with a dot")
          .about(item.path);
  }
}

}  // namespace

ImageList list_images(const FileTree& tree, const std::vector<SplitPath>& splits, const Profile& profile,
                      const Settings& settings, Findings& findings) {
  ImageList images;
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
      add_list(tree, split.path, profile, settings, images, findings);
    }
  }
  return images;
}

}  // namespace datavet::yolo
