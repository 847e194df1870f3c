#pragma once

#include "layout/layout.hpp"
#include "layout/yolo/image_list.hpp"
#include "layout/yolo/label_file.hpp"

namespace datavet::yolo {

/// A YOLO dataset, before its label files are read.
struct Found {
  std::shared_ptr<const FileTree> tree;
  std::optional<DataYaml> yaml;
  Profile profile;
  Classes classes;
  std::int64_t channels = 0;  ///< 0 if there is no valid value from a data.yaml.
  ImageList images;
  RowShape shape;
  Findings findings;
};

std::optional<Found> discover(Location& location);

}  // namespace datavet::yolo
