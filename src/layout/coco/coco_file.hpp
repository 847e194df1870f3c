#pragma once

#include <map>
#include <span>
#include <unordered_map>

#include "layout/coco/index.hpp"
#include "layout/locate.hpp"
#include "model/dataset.hpp"
#include "settings/settings.hpp"

namespace datavet::coco {

/// A sample's record is the image and its annotations, wrapped in these three pieces of text.
inline constexpr std::string_view record_start = "{\"image\": ";
inline constexpr std::string_view record_middle = ", \"annotations\": [";
inline constexpr std::string_view record_end = "]}";

extern const Rule id_rule;

/// An indexed COCO file, with its annotations grouped by image.
struct CocoFile {
  CocoFile(std::string relative, Index indexed, const Profile& profile, const Settings& settings, Findings& findings);

  /// Positions in `index.annotations`.
  [[nodiscard]] std::span<const std::uint32_t> annotations_of(std::size_t image) const {
    return std::span(by_image).subspan(first_annotation[image], first_annotation[image + 1] - first_annotation[image]);
  }

  [[nodiscard]] CocoContents contents() const;

  std::string path;  ///< From the root.
  Index index;
  std::string split;
  PathFrame frame;
  bool has_captions = false;
  bool needs_shapes = false;
  bool needs_keypoints = false;
  bool boxes_only = false;
  std::uint32_t first_zero = 0;                         ///< The first annotation with the id 0.
  std::map<std::int64_t, std::size_t> keypoint_counts;  ///< By category.

  std::vector<std::uint32_t> by_image;
  std::vector<std::uint32_t> first_annotation;
  std::vector<std::uint32_t> dropped;  ///< Annotations that belong to no image.
  /// Maps an image with a duplicate id to another image that has that id.
  std::unordered_map<std::size_t, std::size_t> rivals;
  /// Replacement ids for the annotations whose id is missing, is text, is repeated or is 0.
  std::unordered_map<std::uint32_t, std::int64_t> new_ids;
};

}  // namespace datavet::coco
