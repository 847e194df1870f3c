#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/parse/value.hpp"
#include "image/facts.hpp"
#include "model/colour_map.hpp"
#include "model/rule.hpp"

namespace datavet {

/// Detectors keep index 0 for this placeholder, which no object has.
inline constexpr std::string_view background_class = "__background__";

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
  /// The model in layout/loaders.cpp that the dataset is compared with; empty for a hand-written loader.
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

/// A reason to think that a dataset is read in another way than datavet has inferred.
struct Doubt {
  std::string reason;              ///< A clause without a full stop.
  std::vector<std::string> flags;  ///< Each settles it, such as "--layout folders".

  /// The reason and the flags, as sentences.
  [[nodiscard]] std::string text() const;
};

/// The description of a dataset: all that the stages after `observe` know of it, besides its samples.
struct Dataset {
  std::string root;  ///< Absolute.
  std::string layout;
  /// What was recognised, for a person: "metadata.jsonl", "labels in 'label'".
  std::vector<std::string> traits;
  /// A flag, or a file that only one loader reads, says how it is read. Otherwise that was inferred from the files.
  bool is_told = false;
  /// Its samples are what the user's own loaders returned, and `trace` has run its own rules on them.
  bool is_traced = false;
  std::vector<Doubt> doubts;
  Profile profile;
  Classes classes;
  ColourMap colours;
  BoxFormat box_format = BoxFormat::unknown;
  /// The number of channels that the model takes, where the dataset says so; otherwise 0.
  std::int64_t channels = 0;
  /// What the layout's own convention ignores, if --ignore-index does not say.
  std::optional<std::int64_t> usual_ignore_index;

  // What its samples hold.
  bool has_objects = false;  ///< Boxes or shapes.
  bool has_masks = false;
  /// The second image of a sample is a map of depths, as Ultralytics reads it.
  bool has_depth_maps = false;
  bool has_texts = false;  ///< They have a place for captions or prompts.
  /// They have any number of images, and several may be about the same image.
  bool has_conversations = false;
  /// The name of the label column, such as "score", says that it holds a quantity.
  bool labels_are_quantities = false;

  // How its loader takes them.
  bool has_ignore_index = true;  ///< The loss can skip a label.
  /// The index of a class is its place among the folders of a split.
  bool folders_number_classes = false;
  /// Several annotation files may describe one image, each for its own task.
  bool files_share_images = false;
  /// All the columns have types that a repair cannot change, as in Parquet.
  bool has_fixed_types = false;
  /// One loader reads all the splits, and needs the same columns in each.
  bool splits_share_columns = false;

  // Its files.
  /// Those that are read for many samples: manifests, data.yaml, lists, COCO files and shards.
  std::vector<std::string> index_files;
  /// For each table whose place in its split is known: the index that the loader gives its first row.
  std::map<std::string, std::uint64_t> first_rows;
  /// Other files that the layout has read or reported, and those that are known not to be part of the dataset.
  std::set<std::string, std::less<>> accounted_for;
  /// The index files are containers, with the images inside them.
  bool has_containers = false;
  /// An image is a sample only if a record names it, so that it can stay on disk when its sample leaves.
  bool records_name_images = false;
  /// A list may have to name an image by its absolute path.
  bool needs_absolute_paths = false;
  /// False if the user named one file, in which case the files next to it are not part of the dataset.
  bool is_whole_folder = false;
  /// Whether to report an image on disk that no sample uses.
  bool lists_every_image = false;
  /// The user named one index file, and others beside it may use the same images.
  bool is_one_of_several = false;
};

/// The most pixels that an image may have, to be scanned and decoded.
inline std::uint64_t pixel_limit(const Profile& profile) {
  const double chosen = profile.limits.max_pixels;
  return chosen > 0 ? static_cast<std::uint64_t>(chosen) : image::Request{}.max_pixels;
}

}  // namespace datavet
