#pragma once

#include <set>
#include <string>
#include <vector>

#include "listing/file_tree.hpp"

namespace datavet {

/// What a layout found in the file listing, before any sample is read. Each loader model is compared with this.
struct Holdings {
  /// Where the labels are.
  enum class Kind : std::uint8_t {
    images,
    class_folders,
    manifests,
    captions,
    masks,
    yolo,
    coco,
    shards,
    tables,
    label_files,
    pairs
  };

  Kind kind = Kind::images;
  /// The files that are read for many samples: manifests, data.yaml and its lists, COCO files and shards.
  std::vector<std::string> index_files;
  /// Other files that the layout has read or reported, and those that are known not to be part of the dataset.
  std::set<std::string, std::less<>> accounted_for;
  /// Files that the layout has not read, and has reported as a group.
  std::set<std::string, std::less<>> reported;
  /// The images of the samples, for layouts that take them from the listing instead of an index file.
  std::vector<const FileTree::Entry*> pictures;
  /// The folders that hold class folders: one for each labelled split, or the root.
  std::vector<std::string> class_roots;
  /// Whether the layout reads boxes or shapes, and whether it reads masks.
  bool has_objects = false;
  bool has_masks = false;
  bool has_conversations = false;
  /// Whether the layout looks for its images in the folder that --images names.
  bool takes_image_folder = false;
  /// False if the user named one file, in which case the files next to it are not part of the dataset.
  bool is_whole_folder = true;
  /// Whether to report an image on disk that no sample uses.
  bool lists_every_image = false;
  /// The user named one manifest, and others beside it may use the same images.
  bool is_one_of_several = false;
};

}  // namespace datavet
