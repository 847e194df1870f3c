#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/colour_map.hpp"
#include "model/rule.hpp"

namespace datavet {

struct Classes {
  struct Category {
    std::string name;
    bool is_group = false;  ///< It is only a supercategory of other categories.
  };

  std::optional<std::int64_t> count;
  std::vector<std::string> names;  ///< By index; empty if only the count is known.
  std::string origin;              ///< The flag or file that they came from.
  /// In place of `names`, where classes have ids that may have gaps.
  std::map<std::int64_t, Category> by_id;

  [[nodiscard]] bool has(std::int64_t index) const;
  /// How many a model needs outputs for.
  [[nodiscard]] std::int64_t in_use() const;

  /// "2 ('dog')", or "2" if it has no name.
  [[nodiscard]] std::string describe(std::int64_t index) const;
};

enum class BoxFormat : std::uint8_t {
  unknown,
  xywh,       ///< Left, top, width and height in pixels, as in COCO.
  xyxy,       ///< Two corners in pixels, as in Pascal VOC.
  yolo,       ///< Centre, width and height as shares of the image.
  xyxy_unit,  ///< Two corners as shares of the image.
  xywh_unit,  ///< Left, top, width and height as shares of the image.
};

/// Bounds on images. 0 is no bound.
struct Limits {
  double min_side = 0;
  double max_side = 0;
  double min_aspect = 0;  ///< Width divided by height.
  double max_aspect = 0;
  double max_pixels = 0;  ///< 0 is the limit at which Pillow raises.
};

/// How many tokens a vision-language model spends on an image.
struct ImageTokens {
  double fixed = 0;  ///< If it is not 0, the size of the image does not matter.
  /// Each square of this side is a token, after the image has been resized to lie within the two bounds.
  double patch_side = 28;
  double min_pixels = 56 * 56;
  double max_pixels = 16384 * 28 * 28;
  /// The trainer's own bound, to which it shrinks an image before the model's processor sees it; 0 if it has none.
  double trainer_max_pixels = 0;
};

/// How much each rule matters to one loader.
struct Profile {
  std::string name;
  std::string loader;  ///< As messages name it.
  /// The model in src/loader that the dataset is compared with; empty for a hand-written loader.
  std::string loads_like;
  std::map<const Rule*, Severity> severities;
  std::map<const Rule*, std::string> effects;  ///< Where this loader does something else than the rule says.
  Limits limits;
  ImageTokens image_tokens;

  [[nodiscard]] Severity severity(const Rule& rule) const;
  [[nodiscard]] bool reports(const Rule& rule) const { return severity(rule) != Severity::off; }
  /// The rule's effect, with the loader's name in it.
  [[nodiscard]] std::string effect(const Rule& rule) const;
};

/// What is known of a dataset before its samples are read.
struct Dataset {
  std::string root;  ///< Absolute.
  std::string layout;
  /// What was recognised, for a person: "metadata.jsonl", "labels in 'label'".
  std::vector<std::string> traits;
  Profile profile;
  Classes classes;
  ColourMap colours;
  BoxFormat box_format = BoxFormat::unknown;
  /// The number of channels that the model takes, where the dataset says so; otherwise 0.
  std::int64_t channels = 0;
  /// What the layout's own convention ignores, if --ignore-index does not say.
  std::optional<std::int64_t> usual_ignore_index;
};

}  // namespace datavet
