#include "loader/torchvision.hpp"

#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet::torchvision {

const Rule hidden_image{{
    .id = "hidden-image",
    .topic = Topic::folders,
    .severity = Severity::off,
    .finds = "An image in a hidden folder inside a class, such as a notebook's checkpoint.",
    .effect = "{loader} silently trains on it, and it is usually a copy.",
    .cure = "Move it out of the dataset.",
}};

namespace {

const Rule false_class{{
    .id = "folder-is-no-class",
    .topic = Topic::folders,
    .severity = Severity::off,
    .finds = "A folder among the classes that is hidden, such as .ipynb_checkpoints, or that has no images.",
    .effect = "{loader} takes it for a class, and crashes or shifts the later labels.",
    .cure = "Move the folder out of the dataset.",
}};

const Rule link_loop{{
    .id = "link-loop",
    .topic = Topic::folders,
    .severity = Severity::error,
    .finds = "A link inside a class folder that leads back to a folder above it.",
    .effect =
        "{loader} follows it again and again, and silently loads each picture many times, also under wrong labels.",
    .cure = "Remove the link.",
}};

void check_class_folder(const FileTree& tree, const FileTree::Entry& folder, const Walk& walk, Findings& findings) {
  const std::string_view name = name_of(folder.path);
  // A folder that cannot be listed has a finding of its own, and may well be a class.
  if (folder.error > 0 || (name.starts_with('.') && !walk.takes_hidden_classes)) return;
  const bool has_images =
      std::ranges::any_of(tree.files_under(folder.path), walk.takes_extension, &FileTree::Entry::path);
  if (has_images && !is_hidden(name)) return;
  const std::string fault = is_hidden(name) ? "is hidden" : fmt::format("has no images that {} reads", walk.loader);
  Finding& finding = report(findings, false_class, "the folder {}", fault).about(folder.path);
  if (name == ".git" || name == ".dvc") {
    finding.advise("Keep the class folders in a folder of their own inside the repository.");
  } else {
    finding.set_aside();
  }
}

}  // namespace

bool takes_extension(std::string_view path) {
  return is_one_of(extension_of(path), {"jpg", "jpeg", "png", "ppm", "bmp", "pgm", "tif", "tiff", "webp"});
}

void check_class_root(const FileTree& tree, std::string_view root, const Walk& walk, Findings& findings) {
  bool has_loop = false;
  for (const FileTree::Entry& folder : tree.folders()) {
    if (folder.path == root || !path_within(root, folder.path)) continue;
    if (parent_of(folder.path) == root) {
      check_class_folder(tree, folder, walk, findings);
    } else if (folder.error == FileTree::leads_back_up && walk.follows_links && !has_loop) {
      has_loop = true;
      report(findings, link_loop, "the link leads back to a folder above it").about(folder.path);
    }
  }
}

void compare(const FileTree& tree, const Holdings& held, Findings& findings) {
  const Walk walk{"torchvision", takes_extension};
  for (const std::string& root : held.class_roots) check_class_root(tree, root, walk, findings);
}

}  // namespace datavet::torchvision
