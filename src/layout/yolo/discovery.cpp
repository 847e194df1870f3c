#include "layout/yolo/discovery.hpp"

#include "layout/class_list.hpp"
#include "layout/file_list.hpp"
#include "model/splits.hpp"
#include "util/fail.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet::yolo {
namespace {

bool is_yaml(std::string_view path) { return is_one_of(extension_of(path), {"yaml", "yml"}); }

std::optional<DataYaml> find_yaml(Location& location) {
  const std::string& encoding = location.settings.encoding;
  if (location.is_file) return is_yaml(location.path) ? DataYaml::read(location.path, encoding, true) : std::nullopt;
  const auto tree = location.tree(location.folder);
  std::vector<std::string_view> candidates;
  for (const FileTree::Entry& file : tree->files()) {
    if (is_yaml(file.path) && !is_hidden(file.path) && std::ranges::count(file.path, '/') <= 1)
      candidates.push_back(file.path);
  }
  std::ranges::stable_sort(candidates, {}, [](std::string_view path) {
    return std::pair(contains(path, "/"), !name_of(path).starts_with("data."));
  });
  const bool has_labels = std::ranges::any_of(
      tree->folders(), [](const FileTree::Entry& folder) { return name_of(folder.path) == "labels"; });
  for (const std::string_view path : std::span(candidates).first(std::min<std::size_t>(candidates.size(), 20))) {
    if (!is_file(tree->absolute(path)) || File::open(tree->absolute(path)).size() > (16 << 20)) continue;
    if (auto yaml = DataYaml::read(tree->absolute(path), encoding, has_labels && path == "data.yaml")) return yaml;
  }
  return std::nullopt;
}

/// The nearest folder that holds data.yaml and the splits; or, where they lie far apart, the splits alone.
std::string root_of(const Location& location, const DataYaml& yaml, const std::vector<SplitPath>& splits) {
  std::string data;
  for (const SplitPath& split : splits) {
    const std::size_t images = (split.path + "/").rfind("/images/");
    const std::string folder(images != std::string::npos ? split.path.substr(0, images)
                             : is_folder(split.path)     ? split.path
                                                         : parent_of(split.path));
    data = data.empty() ? folder : std::string(common_folder(data, folder));
  }
  if (data.empty() || path_within(location.folder, data)) return location.folder;
  const std::string both(common_folder(data, parent_of(yaml.path)));
  return both == data || (both == parent_of(location.folder) && both == parent_of(data)) ? both : data;
}

RowSurvey survey_rows(const FileTree& tree, const std::vector<Item>& items) {
  constexpr std::size_t enough_files = 200;
  RowSurvey survey;
  for (std::size_t i = 0; i < items.size(); i += std::max<std::size_t>(items.size() / enough_files, 1)) {
    const std::string label = label_path_of(items[i].path);
    Sample sample;
    if (tree.file(label) != nullptr && read_side_file(tree, label, "", sample)) survey.add(sample.record);
  }
  return survey;
}

/// With no data.yaml to name the splits, every image is a sample, and its folders name its split.
ImageList all_images(const FileTree& tree) {
  ImageList images{.splits = {"", "train", "validation", "test"}};
  for (const FileTree::Entry* image : visible_images(tree)) {
    const auto split = std::ranges::find(images.splits, split_by_whole_folder(image->path));
    images.items.push_back({image->path, static_cast<std::uint16_t>(split - images.splits.begin())});
  }
  return images;
}

/// Ultralytics' classification datasets are class folders, and some come with a data.yaml all the same.
bool is_in_class_folders(const Found& found) {
  return !found.images.items.empty() && found.classes.names.size() > 1 &&
         std::ranges::all_of(found.images.items, [&](const Item& item) {
           return !contains(item.path, "images/") &&
                  std::ranges::count(found.classes.names, name_of(parent_of(item.path))) > 0;
         });
}

/// For a split that is checked alone: the classes and keypoints in the data.yaml above it.
void look_above(const Location& location, Found& found) {
  const std::string path = join_path(parent_of(location.folder), "data.yaml");
  if (!is_split_name(name_of(location.folder)) || !is_file(path)) return;
  if (auto yaml = DataYaml::read(path, location.settings.encoding, false)) {
    found.classes = read_classes(*yaml);
    found.shape.keypoints = read_keypoint_shape(*yaml);
  }
}

}  // namespace

std::optional<Found> discover(Location& location) {
  const Settings& settings = location.settings;
  Found found{.yaml = find_yaml(location)};
  if (!found.yaml && location.is_file) return std::nullopt;
  std::vector<SplitPath> splits;
  if (found.yaml) {
    found.classes = read_classes(*found.yaml);
    found.shape.keypoints = read_keypoint_shape(*found.yaml);
    splits = resolve_splits(*found.yaml, settings.fixing);
  }
  found.tree = location.tree(found.yaml ? root_of(location, *found.yaml, splits) : location.folder);
  found.images = splits.empty() ? all_images(*found.tree)
                                : list_images(*found.tree, splits, settings.encoding, settings.fixing, found.findings);

  const RowSurvey rows = survey_rows(*found.tree, found.images.items);
  if (rows.files == 0 && !location.is_file && settings.layout.empty() && is_in_class_folders(found))
    return std::nullopt;
  if (!found.yaml) {
    if (found.images.items.empty() || (2 * rows.numeric_files <= rows.files && settings.layout.empty()))
      return std::nullopt;
    look_above(location, found);
  }
  if (settings.num_classes || !settings.classes.empty() || !found.classes.count) {
    const Classes declared = declared_classes(settings, *found.tree, "", found.findings);
    if (declared.count != found.classes.count || !settings.classes.empty()) found.classes = declared;
  }
  found.shape.is_guessed = settings.task == Task::unknown;
  found.shape.task = settings.task != Task::unknown     ? settings.task
                     : found.shape.keypoints.points > 0 ? Task::pose
                                                        : rows.task();
  if (found.yaml && found.shape.task == Task::pose && found.yaml->value["kpt_shape"].is_missing()) {
    found.yaml->report_at(data_yaml_rule, "kpt_shape", "the labels have keypoints, and there is no kpt_shape")
        .advise("Add a line such as kpt_shape: [17, 3].");
  }
  return found;
}

}  // namespace datavet::yolo
