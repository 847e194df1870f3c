#include "fix/followers.hpp"

#include "fix/files.hpp"
#include "listing/file_kinds.hpp"
#include "model/splits.hpp"
#include "parse/yaml.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet::fix {
namespace {

using Kind = Holdings::Kind;

/// a.jpg has the side files a.xml and a.jpg.xml.
std::string_view picture_stem(std::string_view path) {
  const std::string_view stem = name_of(without_extension(path));
  return has_image_name(stem) ? without_extension(stem) : stem;
}

/// Finds the images that a side file or a line of a list refers to, and whether the plan removes them.
class Follower {
 public:
  Follower(const FileTree& tree, const std::function<bool(std::string_view)>& is_needed, const Plan& plan)
      : tree_(tree), is_needed_(is_needed), plan_(plan) {}

  /// The images with the side file's name. Those in its own folder are preferred to those elsewhere.
  [[nodiscard]] std::vector<std::string_view> pictures_of(std::string_view side_file) const {
    std::vector<std::string_view> beside;
    const std::string prefix = join_path(parent_of(side_file), picture_stem(side_file));
    for (const FileTree::Entry& file : tree_.files_starting_with(prefix + ".")) {
      if (has_image_name(file.path) && without_extension(file.path) == prefix) beside.push_back(file.path);
    }
    return beside.empty() ? images_named(picture_stem(side_file)) : beside;
  }

  [[nodiscard]] bool all_leave(const std::vector<std::string_view>& images) const {
    return !images.empty() && std::ranges::all_of(images, [&](std::string_view image) { return leaves(image); });
  }

  [[nodiscard]] bool names_leaving_image(std::string_view list, std::string_view line) const {
    line = trim(line);
    // VOC's lists hold ids, and it has other images with the same id that no sample uses.
    if (contains(list, "ImageSets/") || is_split_name(without_extension(name_of(list)))) {
      // Its list for each class has a number after each id.
      const bool has_number = line.ends_with(" 1") || line.ends_with(" -1") || line.ends_with(" 0");
      auto images = images_named(line);
      if (images.empty() && has_number && contains(list, "ImageSets/"))
        images = images_named(trim(line.substr(0, line.rfind(' '))));
      const auto is_leaving = [&](std::string_view image) { return leaves(image); };
      if (std::ranges::any_of(images, is_leaving) && std::ranges::none_of(images, is_needed_)) return true;
    }
    const auto is_leaving = [&](std::string_view word) {
      return has_image_name(word) && all_leave(images_meant(list, word));
    };
    // A path may have spaces in it, and a label after it.
    return is_leaving(line) || is_leaving(trim(line.substr(0, line.find_last_of(" \t")))) ||
           std::ranges::any_of(words_of_line(line), is_leaving);
  }

 private:
  [[nodiscard]] bool leaves(std::string_view path) const { return plan_.removed.contains(std::string(path)); }

  /// The images with this stem. Returns none if there are too many to tell which one is meant.
  [[nodiscard]] std::vector<std::string_view> images_named(std::string_view stem) const {
    constexpr std::size_t too_many = 64;
    auto files = tree_.with_stem(stem, too_many);
    if (files.size() == too_many) return {};
    std::erase_if(files, [&](std::string_view file) {
      return !has_image_name(file) || name_of(without_extension(file)) != stem;
    });
    return files;
  }

  /// A path may start at its list, at the root, above the root, or in a folder of images.
  [[nodiscard]] std::vector<std::string_view> images_meant(std::string_view list, std::string_view written) const {
    const std::string path = normalise_path(replace_all(written, "\\", "/"));
    for (const std::string_view base : {parent_of(list), std::string_view()}) {
      if (const auto* file = tree_.file(normalise_path(join_path(base, path)))) return {file->path};
    }
    auto images = images_named(name_of(without_extension(path)));
    std::erase_if(images, [&](std::string_view image) {
      const bool ends_the_path =
          contains(image, "/") ? path.ends_with(fmt::format("/{}", image)) : path == tree_.absolute(image);
      return !ends_the_path && !image.ends_with("/" + path);
    });
    return images;
  }

  const FileTree& tree_;
  const std::function<bool(std::string_view)>& is_needed_;
  const Plan& plan_;
};

bool may_be_list(const FileTree& tree, const std::string& path) {
  constexpr std::uint64_t largest = std::uint64_t{1} << 30;
  const std::string absolute = tree.absolute(path);
  return is_one_of(extension_of(path), {"txt", "lst", "list", "csv", "tsv", "jsonl"}) &&
         tree.source().is_file(absolute) && tree.source().may_read(absolute) &&
         tree.stat(path).identity.size <= largest;
}

void shorten_list(const FileTree& tree, const Follower& follower, const std::string& path, Plan& plan, ChangeLog& log) {
  const std::string text = read_all(*tree.open(path));
  const std::string_view mark = text.starts_with("\xef\xbb\xbf") ? "\xef\xbb\xbf" : "";
  const auto lines = split(std::string_view(text).substr(mark.size()), '\n');
  // A row of a table may go on over several lines, and must not be cut.
  const auto has_open_quote = [](std::string_view line) { return std::ranges::count(line, '"') % 2 != 0; };
  if (is_one_of(extension_of(path), {"csv", "tsv"}) && std::ranges::any_of(lines, has_open_quote)) return;
  std::string kept(mark);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (follower.names_leaving_image(path, lines[i])) {
      log.add({.action = "unlist", .source = path, .line = i + 1, .before = lines[i]});
      continue;
    }
    kept += lines[i];
    if (i + 1 < lines.size()) kept += '\n';
  }
  if (kept == text) return;
  File file = create_with_folders(join_path(plan.staged, path));
  file.write(kept);
  file.close();
  plan.written.insert(path);
}

bool is_data_yaml(const FileTree& tree, std::string_view path) {
  if (!is_one_of(extension_of(path), {"yaml", "yml"})) return false;
  const Value yaml = parse_yaml(read_excerpt(tree, path).start).value;
  return !yaml["train"].is_missing() && !(yaml["names"].is_missing() && yaml["nc"].is_missing());
}

}  // namespace

void follow_removed_images(const Layout& layout, const std::function<bool(std::string_view)>& is_needed, Plan& plan,
                           ChangeLog& log) {
  if (std::ranges::none_of(plan.removed, has_image_name)) return;
  const FileTree& tree = *layout.tree;
  // The layout's writer updates its own index files. The masks layout has no writer.
  std::set<std::string> own;
  if (layout.held.kind != Kind::masks) own.insert(layout.held.index_files.begin(), layout.held.index_files.end());
  const Follower follower(tree, is_needed, plan);
  for (const FileTree::Entry& file : tree.files()) {
    const std::string path(file.path);
    const bool is_planned = plan.removed.contains(path) || plan.written.contains(path) || own.contains(path);
    if (has_image_name(path) || is_planned || is_needed(path) || is_harmless(path) || file.linked) continue;
    const auto pictures = is_about_dataset(path) ? std::vector<std::string_view>() : follower.pictures_of(path);
    if (follower.all_leave(pictures)) plan.removed.insert(path);
    if (pictures.empty() && may_be_list(tree, path)) shorten_list(tree, follower, path, plan, log);
  }
}

bool shares_images(const Layout& layout) {
  if (layout.held.is_one_of_several) return true;
  const Holdings& held = layout.held;
  if (held.kind != Kind::yolo && (held.kind != Kind::manifests || held.is_whole_folder)) return false;
  return std::ranges::any_of(layout.tree->files(), [&](const FileTree::Entry& file) {
    const bool is_index = held.kind == Kind::yolo ? is_data_yaml(*layout.tree, file.path)
                                                  : is_one_of(extension_of(file.path), {"csv", "tsv", "jsonl", "json"});
    return is_index && !is_harmless(file.path) && std::ranges::count(held.index_files, file.path) == 0;
  });
}

}  // namespace datavet::fix
