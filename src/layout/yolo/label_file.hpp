#pragma once

#include <string_view>

#include "layout/yolo/data_yaml.hpp"
#include "model/sample.hpp"
#include "settings/settings.hpp"

namespace datavet::yolo {

/// What the rows of label files must look like.
struct RowShape {
  Task task = Task::detection;
  bool is_guessed = false;
  KeypointShape keypoints;
};

/// Reads the rows of `sample.record` into annotations.
void parse_label_file(const RowShape& shape, Sample& sample);

/// What a sample of label files shows.
struct RowSurvey {
  std::size_t files = 0;          ///< That have rows.
  std::size_t numeric_files = 0;  ///< Whose first row is five numbers or more.
  std::size_t polygon_files = 0;
  std::size_t four_corner_files = 0;
  std::size_t keypoint_files = 0;  ///< Whose rows end in triples of x, y and a visibility.

  void add(std::string_view text);
  [[nodiscard]] Task task() const;
};

}  // namespace datavet::yolo
