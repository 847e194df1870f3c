#pragma once

#include "loader/holdings.hpp"
#include "model/finding.hpp"

// torchvision.datasets.ImageFolder: every folder in a split is a class, and every file below it with a known extension
// is a sample. It follows links, and hides nothing.
namespace datavet::torchvision {

bool takes_extension(std::string_view path);
void compare(const FileTree& tree, const Holdings& held, Findings& findings);

// For the loaders that walk class folders in much the same way.

struct Walk {
  std::string_view loader;  ///< As messages name it.
  bool (*takes_extension)(std::string_view path);
  bool takes_hidden_classes = true;
  bool follows_links = true;
};

/// Reports the folders in `root` that the loader takes for classes and that are none, and links that it goes round in.
void check_class_root(const FileTree& tree, std::string_view root, const Walk& walk, Findings& findings);

extern const Rule hidden_image;

}  // namespace datavet::torchvision
