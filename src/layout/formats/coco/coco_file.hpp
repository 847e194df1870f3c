#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/parse/value.hpp"
#include "base/text_file.hpp"
#include "layout/engine/indexed.hpp"
#include "layout/engine/locate.hpp"
#include "layout/engine/writer.hpp"
#include "layout/formats/coco/coco_trainers.hpp"
#include "layout/layout.hpp"
#include "model/dataset.hpp"
#include "model/finding.hpp"
#include "model/sample.hpp"
#include "model/settings/settings.hpp"
#include "source/source.hpp"

// One streaming pass over a COCO file records the offset of each entry, so that it can be read image by image.
namespace datavet::coco {

struct Id {
  enum class Form : std::uint8_t { absent, integer, quoted_integer, text };

  std::int64_t number = 0;  ///< For text, its hash.
  Form form = Form::absent;
};

/// An item of `images` or `annotations`.
struct Record {
  std::uint64_t offset = 0;
  std::uint32_t size = 0;
  std::uint32_t line = 0;
  Id id;
  Id image;  ///< Only for an annotation: its image_id.
};

struct Index {
  std::unique_ptr<InputFile> text;  ///< The file itself, or a copy in UTF-8.
  std::uint64_t start = 0;          ///< Where the text starts in it, after a byte-order mark. Offsets count from here.
  Encoding encoding;
  std::vector<Record> images;
  std::vector<Record> annotations;
  Value categories;
  std::uint64_t categories_line = 0;
  bool has_images = false;
  bool has_annotations = false;

  std::vector<std::string> some_file_names;
  std::uint64_t with_shapes = 0;  ///< Annotations with a segmentation that is not empty.
  std::uint64_t with_captions = 0;
  std::uint64_t with_keypoints = 0;
  std::uint64_t with_points = 0;  ///< Annotations with keypoints that are not an empty list.
  bool is_panoptic = false;
  std::uint64_t without_size = 0;  ///< Images that lack a width or a height.
  std::uint64_t first_line_without_size = 0;
  std::set<std::int64_t> used_categories;
  CocoUse use;

  /// Why the file could not be read to its end, and where.
  std::string fault;
  std::uint64_t fault_line = 0;

  [[nodiscard]] std::string read(std::uint64_t offset, std::size_t size) const;
};

/// Returns nothing if the file is not a COCO file.
std::optional<Index> index_file(const Source& source, const std::string& path, const std::string& encoding);

extern const Rule id_rule;

/// An indexed COCO file, with its annotations grouped by image.
struct CocoFile : IndexFile {
  CocoFile(const FileTree& tree, IndexEntry entry, Index indexed, const Settings& settings, Findings& findings);

  [[nodiscard]] std::vector<RecordChange> own_changes(const FileVerdict& verdict) const override;

  /// Positions in `index.annotations`.
  [[nodiscard]] std::span<const std::uint32_t> annotations_of(std::size_t image) const {
    return std::span(by_image).subspan(first_annotation[image], first_annotation[image + 1] - first_annotation[image]);
  }

  [[nodiscard]] CocoContents contents() const;

  Index index;

  bool has_captions = false;
  bool needs_shapes = false;
  bool needs_keypoints = false;
  bool boxes_only = false;
  std::uint32_t first_zero = 0;                         ///< The first annotation with the id 0.
  std::map<std::int64_t, std::size_t> keypoint_counts;  ///< By category.

  std::vector<std::uint32_t> by_image;
  std::vector<std::uint32_t> first_annotation;
  std::vector<std::uint32_t> strays;  ///< Annotations that belong to no image.
  /// Maps an image with a duplicate id to another image that has that id.
  std::unordered_map<std::size_t, std::size_t> rivals;
  /// Replacement ids for the annotations whose id is missing, is text, is repeated or is 0.
  std::unordered_map<std::uint32_t, std::int64_t> new_ids;
};

/// Reads an image's record and those of its annotations into the sample. `renumber_zero` repairs the annotation id 0.
void read_sample(const FileTree& tree, const CocoFile& file, std::size_t image, bool renumber_zero, Sample& sample);

/// Reads a segmentation that is a list of lists of numbers, as nearly all are. Those are most of a COCO file, so they
/// are read without building a Value. Returns false, having read nothing, for any other text.
bool read_polygons(std::string_view text, Annotation& annotation);

/// Checks a segmentation that is not a list of polygons. Returns why it cannot be decoded, or an empty string.
std::string check_other_shape(const Value& segmentation, const Sample& sample);

}  // namespace datavet::coco
