#pragma once

#include "loader/holdings.hpp"
#include "model/finding.hpp"

// torchvision.datasets.ImageFolder: every folder in a split is a class, and every file below it with a known extension
// is a sample. It follows links, and also loads hidden files.
namespace datavet::torchvision {

bool takes_extension(std::string_view path);
void compare(const FileTree& tree, const Holdings& held, Findings& findings);

// For the loaders that walk class folders in much the same way.

struct Walk {
  std::string_view loader;  ///< The loader's name in messages.
  bool (*takes_extension)(std::string_view path);
  bool takes_hidden_classes = true;
  bool follows_links = true;
};

/// Reports the folders in `root` that the loader wrongly treats as classes, and links that send it into a loop.
void check_class_root(const FileTree& tree, std::string_view root, const Walk& walk, Findings& findings);

extern const Rule hidden_image;

}  // namespace datavet::torchvision
