#include "layout/yolo/image_list.hpp"

#include "layout/file_list.hpp"
#include "layout/text_faults.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet::yolo {
namespace {

const Rule same_split{{
    .id = "yolo-same-images",
    .topic = Topic::yolo,
    .severity = Severity::warning,
    .finds = "Two splits in data.yaml that are the same folder or list.",
    .effect = "The model is scored on pictures that it was trained on.",
    .cure = "Hold some pictures out for validation.",
}};

const Rule list_line{{
    .id = "yolo-list-line",
    .topic = Topic::yolo,
    .severity = Severity::error,
    .finds = "A line of an image list that means a file of the dataset, but is not written so that it is found.",
    .effect = "Ultralytics drops the image, with one line in its log.",
    .cure = "Write ./ and the path from the list's folder; clean/ does.",
}};

bool ultralytics_reads(std::string_view path) {
  return is_one_of(extension_of(path),
                   {"jpg", "jpeg", "png", "bmp", "tif", "tiff", "webp", "avif", "heic", "jp2", "mpo"});
}

std::string from_root(const FileTree& tree, const std::string& absolute) {
  return std::string(path_within(tree.root(), absolute).value_or(absolute));
}

/// The file that a line means: the one that it names from the list's folder, or else the longest end of it that is one.
const FileTree::Entry* find_listed(const FileTree& tree, std::string_view folder, std::string_view line) {
  std::string path = replace_all(trim(line), "\\", "/");
  if (const auto* entry = tree.file(from_root(tree, normalise_path(join_path(tree.absolute(folder), path)))))
    return entry;
  if (path.starts_with("./")) return nullptr;
  for (; contains(path, "/"); path.erase(0, path.find('/') + 1)) {
    for (const std::string_view base : {folder, std::string_view()}) {
      if (const auto* entry = tree.file(normalise_path(join_path(base, path)))) return entry;
    }
  }
  return nullptr;
}

void add_list(const FileTree& tree, const std::string& absolute, const std::string& encoding, bool portable,
              ImageList& images, Findings& findings) {
  ListFile& list = images.lists.emplace_back(ListFile{from_root(tree, absolute)});
  const Text text = read_text(absolute, std::size_t{4} << 30, encoding);
  report_encoding(findings, text.encoding, list.path);
  const std::string_view folder = parent_of(list.path);
  Occurrences fragile;
  Occurrences wrong;
  for (const std::string_view line : split_lines(text.utf8)) {
    std::string& written = list.lines.emplace_back(line);
    if (trim(line).empty()) continue;
    const auto* entry = find_listed(tree, folder, line);
    const std::string named = from_root(tree, normalise_path(join_path(tree.absolute(folder), line)));
    images.items.push_back({entry != nullptr ? entry->path : images.missing.emplace_back(named),
                            static_cast<std::uint16_t>(images.splits.size() - 1),
                            static_cast<std::int32_t>(images.lists.size() - 1),
                            static_cast<std::uint32_t>(list.lines.size())});
    if (entry == nullptr) continue;
    // Ultralytics replaces every "./" in the line, and so mangles "../".
    const bool sound =
        named == entry->path && (line.starts_with('/') || (line.starts_with("./") && !contains(line.substr(2), "./")));
    const bool from_working_folder =
        !line.starts_with('/') && !line.starts_with("./") && !contains(line, "\\") && trim(line) == line;
    if (!sound) (from_working_folder ? fragile : wrong).add(list.lines.size());
    if (sound && !(portable && line.starts_with('/'))) continue;
    const auto below = path_within(folder, entry->path);
    written = below ? "./" + std::string(*below) : tree.absolute(entry->path);
  }
  report_passed_over(findings, fragile_path, fragile, "bare relative path", list.path);
  report_passed_over(findings, list_line, wrong, "wrongly written path", list.path);
}

}  // namespace

ImageList list_images(const FileTree& tree, const std::vector<SplitPath>& splits, const std::string& encoding,
                      bool portable, Findings& findings) {
  ImageList images;
  for (const SplitPath& split : splits) {
    const SplitPath& first = *std::ranges::find(splits, split.path, &SplitPath::path);
    const std::string relative = from_root(tree, split.path);
    if (&first != &split) {
      report(findings, same_split, "the splits '{}' and '{}' are the same images", first.split, split.split)
          .about(relative);
      continue;
    }
    images.splits.push_back(split.split);
    if (!is_folder(split.path)) {
      add_list(tree, split.path, encoding, portable, images, findings);
      continue;
    }
    for (const FileTree::Entry* image : visible_images(tree, relative)) {
      if (ultralytics_reads(image->path)) {
        images.items.push_back({image->path, static_cast<std::uint16_t>(images.splits.size() - 1)});
      } else {
        report_skipped(image->path, findings);
      }
    }
  }
  return images;
}

std::string label_path_of(std::string_view image) {
  std::string path = fmt::format("/{}.txt", without_extension(image));
  if (const std::size_t found = path.rfind("/images/"); found != std::string::npos) path.replace(found, 8, "/labels/");
  return path.substr(1);
}

}  // namespace datavet::yolo
