#pragma once

#include <optional>

#include "judge/judge.hpp"
#include "model/sample.hpp"

namespace datavet {

struct Thumbnail {
  static constexpr std::uint32_t smallest_side = 176;

  ImageRef ref;
  Digest content;
  bool is_mask = false;
  std::uint32_t side = smallest_side;
  std::string bytes;  ///< A JPEG, or for a mask a PNG. Empty if the file cannot be shown.
};

/// A box on an image, in fractions of its width and height.
struct Outline {
  Corners corners;
  bool is_at_fault = false;
  std::string label;
};

struct ShownTurn {
  std::string role;
  std::string text;
};

/// The thumbnails and overlays that show one sample.
struct Scene {
  /// The one that a finding is about comes first. A pair has two, and a conversation several or none.
  std::vector<Thumbnail> images;
  std::optional<Thumbnail> mask;
  std::vector<Outline> outlines;
  std::string caption;
  std::vector<ShownTurn> conversation;
  std::string split;
};

/// Whether a thumbnail of the image can be made in a moment.
bool is_quick_to_show(std::string_view path, std::uint64_t width, std::uint64_t height);
bool can_be_shown(const ImageFile& image);

/// Shows what the finding is about, or without a finding the whole sample. Nothing if there is no picture to show.
std::optional<Scene> scene_of(const Sample& sample, const Context& context, const Finding* finding = nullptr);

/// The sample's first caption, cut to what a page can use.
std::string caption_of(const Sample& sample);

}  // namespace datavet
