#include "layout/yolo/discovery.hpp"

#include "layout/class_list.hpp"
#include "layout/file_list.hpp"
#include "layout/yolo/label_places.hpp"
#include "model/splits.hpp"
#include "settings/config_file.hpp"
#include "settings/profile.hpp"
#include "util/fail.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet::yolo {
namespace {

bool is_yaml(std::string_view path) { return is_one_of(extension_of(path), {"yaml", "yml"}); }

bool has_usual_name(std::string_view path) { return is_one_of(without_extension(name_of(path)), {"data", "dataset"}); }

bool has_labels_folder(const FileTree& tree) {
  return std::ranges::any_of(tree.folders(),
                             [](const FileTree::Entry& folder) { return name_of(folder.path) == "labels"; });
}

/// The YAML files near the root, the likeliest first.
std::vector<std::string_view> yaml_files(const FileTree& tree) {
  std::vector<std::string_view> paths;
  for (const FileTree::Entry& file : tree.files()) {
    if (is_yaml(file.path) && !is_hidden(file.path) && std::ranges::count(file.path, '/') <= 1)
      paths.push_back(file.path);
  }
  std::ranges::stable_sort(paths, {}, [](std::string_view path) {
    return std::pair(contains(path, "/"), !name_of(path).starts_with("data."));
  });
  return paths;
}

/// Finds a file that is clearly a data.yaml. Any layout may have other YAML files, even one per image, so this tries
/// only a few and skips those that cannot be read.
std::optional<DataYaml> find_yaml(Location& location) {
  constexpr std::size_t most_files = 20;
  const std::string& encoding = location.settings.encoding;
  if (location.is_file)
    return is_yaml(location.path) ? DataYaml::read(location.source(), location.path, encoding, true) : std::nullopt;
  const auto tree = location.tree(location.folder);
  const std::vector<std::string_view> paths = yaml_files(*tree);
  const bool has_labels = has_labels_folder(*tree);
  for (const std::string_view path : std::span(paths).first(std::min(paths.size(), most_files))) {
    const bool certain = has_labels && is_one_of(path, {"data.yaml", "data.yml"});
    try {
      if (auto yaml = DataYaml::read(tree->source(), tree->absolute(path), encoding, certain)) return yaml;
    } catch (const Error&) {
      if (has_labels && has_usual_name(path)) throw;
    }
  }
  return std::nullopt;
}

/// A more thorough search, for when the labels are known to be YOLO labels. It tries every YAML file, also accepts one
/// that has only the splits, and throws an Error if one cannot be read.
std::optional<DataYaml> find_faulty_yaml(const FileTree& tree, const std::string& encoding) {
  for (const std::string_view path : yaml_files(tree)) {
    if (name_of(path) == config_file_name) continue;
    if (auto whole = DataYaml::read(tree.source(), tree.absolute(path), encoding, false)) return whole;
    auto yaml = DataYaml::read(tree.source(), tree.absolute(path), encoding, true);
    if (yaml && is_yaml_string(yaml->value["train"]) && is_yaml_string(yaml->value["val"])) return yaml;
  }
  return std::nullopt;
}

/// The nearest folder that holds both data.yaml and the splits. If they are far apart, the folder that holds the
/// splits.
std::string root_of(const Location& location, const DataYaml& yaml, const std::vector<SplitPath>& splits) {
  std::string data;
  for (const SplitPath& split : splits) {
    const std::size_t images = (split.path + "/").rfind("/images/");
    std::string folder = split.path;
    if (images != std::string::npos) {
      folder.resize(images);
    } else if (!location.source().is_folder(split.path)) {
      folder = parent_of(split.path);
    }
    data = data.empty() ? folder : std::string(common_folder(data, folder));
  }
  if (data.empty() || path_within(location.folder, data)) return location.folder;
  const std::string both(common_folder(data, parent_of(yaml.path)));
  return both == data || (both == parent_of(location.folder) && both == parent_of(data)) ? both : data;
}

RowSurvey survey_rows(const FileTree& tree, const ImageList& images) {
  const std::vector<Item>& items = images.items;
  constexpr std::size_t enough_files = 200;
  RowSurvey survey;
  for (std::size_t i = 0; i < items.size(); i += std::max<std::size_t>(items.size() / enough_files, 1)) {
    const LabelPlace label = find_label(tree, images, items[i]);
    if (!label.found.empty()) survey.add(label_text(tree, label.found).value_or(""));
  }
  return survey;
}

/// With no data.yaml to name the splits, every image is a sample, and its folders name its split.
ImageList all_images(const FileTree& tree) {
  ImageList images{.parts = {{""}, {"train"}, {"validation"}, {"test"}}};
  for (const FileTree::Entry* image : visible_images(tree)) {
    const auto split = std::ranges::find(images.parts, split_by_whole_folder(image->path), &SplitPart::split);
    images.items.push_back({image->path, static_cast<std::uint16_t>(split - images.parts.begin())});
  }
  return images;
}

/// Ultralytics' classification datasets are class folders, but some of them also have a data.yaml.
bool is_in_class_folders(const Found& found) {
  return !found.images.items.empty() && found.classes.names.size() > 1 &&
         std::ranges::all_of(found.images.items, [&](const Item& item) {
           return !contains(item.path, "images/") &&
                  std::ranges::count(found.classes.names, name_of(parent_of(item.path))) > 0;
         });
}

void read_model_keys(DataYaml& yaml, Found& found) {
  found.classes = read_classes(yaml, found.profile);
  found.shape.keypoints = read_keypoint_shape(yaml);
  found.channels = read_channels(yaml);
}

/// When a single split is checked, reads the classes and keypoints from the data.yaml in its parent folder.
void look_above(const Location& location, Found& found) {
  const std::string path = join_path(parent_of(location.folder), "data.yaml");
  const Source& source = location.source();
  if (!is_split_name(name_of(location.folder))) return;
  // Do not skip a broken link, because the error from reading it tells the user what is wrong.
  if (!source.stat(path).exists() && !source.read_link(path)) return;
  auto yaml = DataYaml::read(source, path, location.settings.encoding, false);
  if (!yaml) return;
  read_model_keys(*yaml, found);
  if (!found.classes.count && !classes_from_settings(location.settings).count)
    fail("cannot read the classes from {}; run datavet check on that file to see why", display_path(path));
}

/// Ultralytics knows only the classes of data.yaml, whatever the flags say.
void choose_classes(const Settings& settings, Found& found) {
  if (!settings.num_classes && settings.classes.empty() && found.classes.count) return;
  const Classes declared = declared_classes(settings, *found.tree, "", found.findings);
  if (found.yaml && found.classes.count && declared.count && declared.count > found.classes.count) {
    found.yaml
        ->report_at(data_yaml_rule, "names",
                    fmt::format("the file gives {}, but {} gives {}", counted(*found.classes.count, "class"),
                                declared.origin, *declared.count))
        .advise("List all the classes under names. Ultralytics drops any image that has an unlisted class.");
  }
  if (declared.count != found.classes.count || !settings.classes.empty()) found.classes = declared;
}

void choose_task(const Settings& settings, const RowSurvey& rows, Found& found) {
  RowShape& shape = found.shape;
  shape.is_guessed = settings.task == Task::unknown;
  shape.task = settings.task;
  if (shape.is_guessed) shape.task = shape.keypoints.points > 0 ? Task::pose : rows.task();
  shape.is_tracked = 2 * rows.tracked_files > rows.files;
  if (shape.is_guessed && (shape.task == Task::segmentation || shape.task == Task::obb) && rows.is_mixed()) {
    report_mixed_files(rows, found.findings);
    shape.task = Task::detection;
  }
  if (shape.task == Task::detection && shape.keypoints.points > 0) report_unused_keypoints(found.findings);
  if (found.yaml && shape.task == Task::pose && found.yaml->value.find("kpt_shape") == nullptr) {
    found.yaml->report_at(data_yaml_rule, "kpt_shape", "the labels have keypoints, but there is no kpt_shape")
        .advise("Add a line such as kpt_shape: [17, 3].");
  }
}

/// The images that data.yaml names, or all of them if there is none.
Found list_dataset(Location& location, std::optional<DataYaml> yaml) {
  const Settings& settings = location.settings;
  Found found{.yaml = std::move(yaml), .profile = load_profile(settings, "ultralytics")};
  std::vector<SplitPath> splits;
  if (found.yaml) {
    read_model_keys(*found.yaml, found);
    splits =
        resolve_splits(location.source(), *found.yaml, found.profile, makes_paths_relative(settings, found.profile));
  }
  found.tree = location.tree(found.yaml ? root_of(location, *found.yaml, splits) : location.folder);
  found.images = splits.empty() ? all_images(*found.tree)
                                : list_images(*found.tree, splits, found.profile, settings, found.findings);
  return found;
}

}  // namespace

std::optional<Found> discover(Location& location) {
  const Settings& settings = location.settings;
  std::optional<DataYaml> yaml = find_yaml(location);
  if (!yaml && location.is_file) return std::nullopt;
  Found found = list_dataset(location, std::move(yaml));

  const RowSurvey rows = survey_rows(*found.tree, found.images);
  if (rows.files == 0 && !location.is_file && settings.layout.empty() && is_in_class_folders(found))
    return std::nullopt;
  if (!found.yaml) {
    if (found.images.items.empty() || (2 * rows.numeric_files <= rows.files && settings.layout.empty()))
      return std::nullopt;
    if (auto faulty = find_faulty_yaml(*found.tree, settings.encoding)) {
      found = list_dataset(location, std::move(faulty));
    } else {
      look_above(location, found);
    }
  }
  choose_classes(settings, found);
  choose_task(settings, rows, found);
  return found;
}

}  // namespace datavet::yolo
