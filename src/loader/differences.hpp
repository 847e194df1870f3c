#pragma once

#include <functional>

#include "loader/holdings.hpp"
#include "model/finding.hpp"

// Reports the differences between what a loader loads and what the dataset holds. Shared by all loaders.
namespace datavet {

extern const Rule ignored_labels;
extern const Rule skipped_images;
extern const Rule misread_split;

/// Reports labels of a kind that the loader does not read.
void report_ignored_labels(const Holdings& held, Findings& findings);

/// Why a loader skips the images in a folder. `why` is empty if it does not skip them.
struct Skipping {
  std::string_view folder;  ///< The folder that causes it: the images' own folder, or a parent.
  std::string why;
  std::string cure;
};

/// Calls `ask` for each folder of images, and reports each skipped folder once, with its number of images.
void report_skipped_images(const Holdings& held, const std::function<Skipping(std::string_view)>& ask,
                           Findings& findings);

/// For a loader that does not follow links to folders inside a class folder.
void report_linked_subfolders(const FileTree& tree, const Holdings& held, Findings& findings);

/// The outermost folder on the way down from `top` to `folder` that `fits`; empty if none does. `top` is not tried.
std::string_view outermost_folder(std::string_view top, std::string_view folder,
                                  const std::function<bool(std::string_view)>& fits);

/// The folder among `held.class_roots` that holds the path, if one does.
const std::string* class_root_of(const Holdings& held, std::string_view path);

}  // namespace datavet
