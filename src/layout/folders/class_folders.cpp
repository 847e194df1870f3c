#include <map>
#include <set>
#include <utility>

#include "layout/file_list.hpp"
#include "layout/folders/folders.hpp"
#include "layout/locate.hpp"
#include "loader/loader.hpp"
#include "loader/torchvision.hpp"
#include "model/splits.hpp"
#include "settings/profile.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet {
namespace {

const Rule split_classes{{
    .id = "split-classes",
    .topic = Topic::folders,
    .severity = Severity::error,
    .finds = "Class folders that differ between splits, or that differ from --classes.",
    .effect = "Each split numbers its own folders, so one index silently means different classes in different splits.",
    .cure = "Give every split the same class folders.",
}};

const Rule class_order{{
    .id = "class-order",
    .topic = Topic::folders,
    .severity = Severity::warning,
    .finds = "Class folders whose alphabetical order differs from their numeric order, or from the order in --classes.",
    .effect = "The loader numbers the folders in alphabetical order, so a label index does not mean the class that you "
              "expect.",
    .cure = "Pad the numbers in the folder names with zeros, or take the classes from the loader's class_to_idx.",
}};

/// In byte order, which for UTF-8 is the order in which Python sorts them.
std::vector<std::string> folders_in(const FileTree& tree, std::string_view parent) {
  std::vector<std::string> names;
  for (const FileTree::Entry& folder : tree.folders()) {
    if (parent_of(folder.path) == parent) names.emplace_back(name_of(folder.path));
  }
  return names;
}

std::vector<std::string> folders_with_images(const FileTree& tree, std::string_view parent) {
  auto names = folders_in(tree, parent);
  std::erase_if(names, [&](const std::string& name) {
    return std::ranges::none_of(tree.files_under(join_path(parent, name)), [](const FileTree::Entry& file) {
      return has_image_name(file.path) && !is_hidden(file.path);
    });
  });
  return names;
}

/// Unpacking often leaves a folder that only contains another folder. Returns the first folder below it that contains
/// several.
std::string unwrapped(const FileTree& tree, const std::string& folder) {
  const auto names = folders_with_images(tree, folder);
  if (names.size() != 1) return folder;
  const std::string only = join_path(folder, names.front());
  if (visible_images(tree, only).size() < visible_images(tree, folder).size()) return folder;
  const std::string inner = unwrapped(tree, only);
  const auto images = visible_images(tree, inner);
  const auto loose = std::ranges::count_if(images, [&](const auto* image) { return parent_of(image->path) == inner; });
  return folders_with_images(tree, inner).size() > 1 && 2 * loose <= std::ssize(images) ? inner : folder;
}

bool is_split_folder(std::string_view folder) { return is_split_name(name_of(folder)); }

/// The folders that hold class folders: those of the splits, or else the root.
std::vector<std::string> find_splits(const FileTree& tree) {
  const std::string root = unwrapped(tree, "");
  auto tops = folders_with_images(tree, root);
  for (std::string& top : tops) {
    const std::string name = top;
    top = join_path(root, name);
    if (is_split_name(name) && unwrapped(tree, top) == join_path(top, name)) top = join_path(top, name);
  }
  const auto named = std::ranges::count_if(tops, is_split_folder);
  // There may be a pred/ next to train/ and test/. But "train" can also be a class in a dataset of vehicles.
  const bool nested = std::ranges::any_of(
      tops, [&](const std::string& top) { return is_split_folder(top) && folders_with_images(tree, top).size() > 1; });
  return named > 0 && (named == std::ssize(tops) || nested) ? tops : std::vector{root};
}

class ClassFolderLayout : public FileListLayout {
 public:
  ClassFolderLayout(std::shared_ptr<const FileTree> files, std::vector<std::string> splits, const Settings& settings)
      : splits_(std::move(splits)) {
    tree = std::move(files);
    dataset.layout = "folders";
    dataset.profile = load_profile(settings, "torchvision");
    dataset.traits = {"classification"};
    const std::string& last = splits_.back();
    if (contains(last, "/") || !(last.empty() || is_split_name(last) || splits_.size() > 1))
      dataset.traits.push_back("class folders are in places such as " + last);
    held.lists_every_image = true;

    std::map<std::string, std::vector<std::string>> by_split;
    std::set<std::string> all;
    for (const std::string& split : splits_) {
      auto names = folders_with_images(*tree, split);
      // Competitions put unlabelled images in test/, or in a single subfolder of it so that ImageFolder can load them.
      if (names.size() < 2 && !split.empty() && split_by_folder_or_name(name_of(split)) != "train" &&
          splits_.size() > 1 &&
          (names.empty() || is_one_of(to_lower(names.front()),
                                      {"images", "unknown", "unlabeled", "unlabelled", to_lower(name_of(split))}))) {
        continue;
      }
      all.insert(names.begin(), names.end());
      by_split[split] = std::move(names);
    }
    dataset.classes = {std::ssize(all), {all.begin(), all.end()}, "the folders"};
    held.kind = Holdings::Kind::class_folders;
    std::vector<const FileTree::Entry*> pictures;
    for (const std::string& split : splits_) add_pictures(split, by_split.contains(split), pictures);
    hold_pictures(pictures);
    for (const auto& [split, names] : by_split) {
      held.class_roots.push_back(split);
      check_absent_classes(split, names);
    }
    check_order(settings);
  }

  void complete(Sample& sample) const override {
    const FileTree::Entry& picture = *held.pictures[sample.index];
    sample.images.push_back(image_at(*tree, picture));
    const std::string& split = *std::ranges::find_if(
        splits_, [&](const std::string& folder) { return path_within(folder, picture.path).has_value(); });
    const std::string_view folder = name_of(split);
    if (is_split_name(folder)) {
      sample.split = split_by_folder_or_name(folder);
    } else if (splits_.size() > 1) {
      sample.split = folder;
    }
    const auto label = class_of(split, picture.path);
    if (label && std::ranges::binary_search(held.class_roots, split))
      sample.labels.push_back({.kind = Value::Kind::integer, .integer = *label, .text = std::to_string(*label)});
    if (is_hidden(parent_of(picture.path)))
      report(sample.findings, torchvision::hidden_image, "the image is in a hidden folder");
  }

  [[nodiscard]] bool folders_number_classes() const override { return true; }

 private:
  [[nodiscard]] std::size_t size() const override { return held.pictures.size(); }

  [[nodiscard]] std::optional<std::int64_t> class_of(const std::string& split, std::string_view path) const {
    const std::vector<std::string>& names = dataset.classes.names;
    const std::string_view inside = path.substr(split.empty() ? 0 : split.size() + 1);
    const std::size_t slash = inside.find('/');
    if (slash == std::string_view::npos) return std::nullopt;
    const auto name = std::ranges::lower_bound(names, inside.substr(0, slash));
    if (name == names.end() || *name != inside.substr(0, slash)) return std::nullopt;
    return name - names.begin();
  }

  void add_pictures(const std::string& split, bool labelled, std::vector<const FileTree::Entry*>& pictures) const {
    // Some loaders also load hidden files, so for those loaders they must be checked.
    const bool loads_hidden = labelled && dataset.profile.reports(torchvision::hidden_image);
    for (const FileTree::Entry& file : tree->files_under(split)) {
      if (!has_image_name(file.path) || (labelled && !class_of(split, file.path))) continue;
      if (!is_hidden(file.path) || (loads_hidden && takes_extension(dataset.profile, file.path)))
        pictures.push_back(&file);
    }
  }

  void check_absent_classes(const std::string& split, const std::vector<std::string>& names) {
    const std::vector<std::string>& all = dataset.classes.names;
    std::vector<std::string> absent;
    std::ranges::set_difference(all, names, std::back_inserter(absent));
    if (absent.empty()) return;
    report(findings, split_classes, "the split has no images of {}, but another split does", listed(quote_each(absent)))
        .about(split);
  }

  void check_order(const Settings& settings) {
    const std::vector<std::string>& names = dataset.classes.names;
    std::vector<std::string> meant = settings.classes;
    if (meant.empty() &&
        std::ranges::all_of(names, [](const std::string& name) { return parse_integer(name).has_value(); })) {
      meant = names;
      std::ranges::stable_sort(meant, {}, parse_integer);
    }
    std::vector<std::string> differing;
    std::ranges::set_symmetric_difference(names, std::set(meant.begin(), meant.end()), std::back_inserter(differing));
    if (!meant.empty() && !differing.empty()) {
      report(findings, split_classes, "the folders and --classes differ in {}", listed(quote_each(differing)));
    } else if (!meant.empty() && meant != names) {
      std::vector<std::string> mapping;
      mapping.reserve(names.size());
      for (std::size_t i = 0; i < names.size(); ++i) mapping.push_back(fmt::format("{} is {}", quote(names[i]), i));
      report(findings, class_order, "the folders are numbered in alphabetical order: {}", listed(mapping));
    }
  }

  std::vector<std::string> splits_;
};

}  // namespace

std::unique_ptr<Layout> open_class_folders(Location& location) {
  if (location.is_file) return nullptr;
  auto tree = location.tree(location.folder);
  auto splits = find_splits(*tree);
  std::size_t classes = 0;
  for (const std::string& split : splits) classes = std::max(classes, folders_with_images(*tree, split).size());
  const auto images = visible_images(*tree);
  const auto loose = std::ranges::count_if(images, [](const auto* image) { return parent_of(image->path).empty(); });
  const bool asked_for = !location.settings.layout.empty();
  if (classes < (asked_for ? 1 : 2) || (2 * loose > std::ssize(images) && !asked_for)) return nullptr;
  return std::make_unique<ClassFolderLayout>(std::move(tree), std::move(splits), location.settings);
}

}  // namespace datavet
