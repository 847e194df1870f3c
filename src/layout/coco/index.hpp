#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "loader/coco_trainers.hpp"
#include "model/finding.hpp"
#include "parse/value.hpp"
#include "source/source.hpp"
#include "util/text_reader.hpp"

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

}  // namespace datavet::coco
