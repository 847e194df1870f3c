#include "layout/yolo/label_places.hpp"

#include "layout/file_list.hpp"
#include "layout/yolo/label_file.hpp"
#include "loader/ultralytics.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet::yolo {
namespace {

bool exists(const FileTree& tree, const std::string& path) {
  return is_absolute(path) ? tree.stat(path).exists() : tree.file(path) != nullptr;
}

/// Common wrong places for a label file: next to the image, or in a path where an earlier folder named images, not only
/// the last, is replaced with labels.
std::vector<std::string> other_places(std::string_view image) {
  const std::string beside = fmt::format("/{}.txt", without_extension(image));
  std::vector<std::string> places{beside.substr(1)};
  const std::size_t last = beside.rfind("/images/");
  for (std::size_t at = beside.find("/images/"); at != last; at = beside.find("/images/", at + 1))
    places.push_back(std::string(beside).replace(at, 8, "/labels/").substr(1));
  if (places.size() > 1) places.push_back(replace_all(beside, "/images/", "/labels/").substr(1));
  return places;
}

}  // namespace

std::string label_path_of(std::string_view image) {
  if (is_absolute(image)) return ultralytics::label_path(image);
  return ultralytics::label_path(fmt::format("/{}", image)).substr(1);
}

LabelPlace find_label(const FileTree& tree, const ImageList& images, const Item& item) {
  const SplitPart& part = images.parts[item.part];
  LabelPlace place{label_path_of(item.path)};
  if (!part.target.empty()) {
    const std::string absolute = label_path_of(join_path(part.target, path_within(part.path, item.path).value_or("")));
    place.sought = tree.relative(absolute);
  }
  if (exists(tree, place.sought)) {
    place.found = place.sought;
    return place;
  }
  if (is_absolute(item.path) || !part.target.empty()) return place;
  for (std::string& other : other_places(item.path)) {
    // A text file next to an image could also be its caption.
    if (tree.file(other) == nullptr || !holds_rows(tree, other)) continue;
    place.found = std::move(other);
    break;
  }
  return place;
}

bool holds_rows(const FileTree& tree, const std::string& path) {
  RowSurvey survey;
  survey.add(label_text(tree, path).value_or(""));
  return survey.numeric_files > 0;
}

std::optional<std::string> label_text(const FileTree& tree, const std::string& path) {
  Sample sample;
  if (!read_side_file(tree, path, "", sample)) return std::nullopt;
  return std::move(sample.record);
}

}  // namespace datavet::yolo
