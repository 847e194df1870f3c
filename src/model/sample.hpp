#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "image/facts.hpp"
#include "model/finding.hpp"
#include "parse/value.hpp"
#include "util/hash.hpp"

namespace datavet {

/// The outcome of reading and probing a file.
enum class FileState : std::uint8_t {
  present,
  missing,
  broken_link,
  folder,
  special,  ///< A FIFO, a socket or a device.
  unreadable,
  too_large,
  crashed,
  timed_out,
  out_of_memory,
};

/// A file that a sample opens as an image.
struct ImageFile {
  std::string path;  ///< From the root, as spelled on disk. Outside the root it is absolute or starts with "..".
  std::string field;
  bool is_mask = false;
  /// It is the sample's picture once more, as the record embeds it. It is checked, but is no image of its own.
  bool is_embedded_copy = false;
  FileState state = FileState::present;
  /// More about `state`: the system's error message, or the file that a missing path may be a typo for.
  std::string detail;
  std::string link_target;  ///< From the root, if `path` is a symbolic link to a file inside it.
  Digest content;
  image::Facts facts;
  /// The bytes of an archive member, which are kept until it has been probed.
  std::optional<std::string> bytes;

  [[nodiscard]] bool has_size() const { return state == FileState::present && facts.width > 0 && facts.height > 0; }
  /// Whether it has this size, as it is stored or as its orientation turns it.
  [[nodiscard]] bool has_size(std::int64_t width, std::int64_t height) const {
    return (facts.width == width && facts.height == height) ||
           (facts.orientation >= 5 && facts.width == height && facts.height == width);
  }
  auto members() {
    return std::tie(path, field, is_mask, is_embedded_copy, state, detail, link_target, content, facts);
  }
};

/// What the rules need to know of a polygon.
struct Polygon {
  std::uint32_t numbers = 0;
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;
  double first_non_finite = 0;
  /// False for the points of a line, or for the bounds of a circle or a turned box. Such a shape may have few points,
  /// and may cross the edge of the image.
  bool is_outline = true;

  /// Takes x and y in turn.
  void add(double number) {
    if (!std::isfinite(number) && std::isfinite(first_non_finite)) first_non_finite = number;
    double& lowest = numbers % 2 == 0 ? left : top;
    double& highest = numbers % 2 == 0 ? right : bottom;
    if (numbers < 2 || number < lowest) lowest = number;
    if (numbers < 2 || number > highest) highest = number;
    ++numbers;
  }
  auto members() { return std::tie(numbers, left, top, right, bottom, first_non_finite, is_outline); }
};

struct Keypoint {
  double x = 0;
  double y = 0;
  double visibility = 0;

  auto members() { return std::tie(x, y, visibility); }
};

/// One object in an image.
struct Annotation {
  std::string field;
  std::uint64_t line = 0;
  Value category;           ///< Absent where the layout has none.
  std::vector<double> box;  ///< Four numbers in the dataset's box format, or none.
  Span box_span;
  std::vector<Span> number_spans;  ///< In place of `box_span`, where the four numbers are written apart.
  std::vector<Polygon> polygons;
  std::vector<Keypoint> keypoints;
  std::vector<Span> parts;  ///< What must go from the record to drop the annotation.

  auto members() { return std::tie(field, line, category, box, box_span, number_spans, polygons, keypoints, parts); }
};

/// A box or a point that a conversation speaks of.
struct Grounding {
  enum class Scale : std::uint8_t { pixels, unit, thousand, pixels_or_thousand };

  std::string field;
  std::vector<double> numbers;  ///< x and y in turn.
  Scale scale = Scale::pixels;
  /// The position of its image in `Sample::images`, or -1 if that is not known.
  std::int64_t image = -1;

  auto members() { return std::tie(field, numbers, scale, image); }
};

/// What every layout is turned into, so that a rule is written once.
struct Sample {
  std::uint64_t index = 0;  ///< In input order, from 0.
  std::uint32_t part = 0;   ///< Which of the layout's manifests or archives it came from.
  std::string source;
  std::uint64_t line = 0;
  std::string split;
  std::string key;  ///< In an archive.
  /// Files other than images that belong to it alone, such as its label file.
  std::vector<std::string> companions;

  Syntax syntax = Syntax::text;
  std::string record;    ///< The text that spans refer to, and that goes to clean/ with its edits.
  std::string original;  ///< The text as it was on disk, where the reader had to repair it to give `record`.
  bool ends_in_crlf = false;
  /// The record could not be read; `images` holds at most a guess, and no further rule applies.
  bool broken = false;

  Value row;  ///< All the columns, where the layout has any.
  std::vector<ImageFile> images;
  std::int64_t declared_width = 0;  ///< What the record says of the image; 0 if it says nothing.
  std::int64_t declared_height = 0;
  /// Where the width and the height are written, if they are placeholders that the real size can replace.
  std::vector<Span> size_placeholders;
  std::vector<Value> labels;  ///< Each keyed by its column.
  std::vector<Value> texts;
  std::vector<Annotation> annotations;
  std::vector<Grounding> groundings;
  Findings findings;  ///< What the reader found.

  /// The record's text as it was on disk.
  [[nodiscard]] const std::string& as_written() const { return original.empty() ? record : original; }
  [[nodiscard]] bool has_caption() const {
    return std::ranges::any_of(texts, [](const Value& text) { return !text.text.empty() || !text.items.empty(); });
  }
  /// The image that labels and annotations are about, if there is one.
  [[nodiscard]] const ImageFile* picture() const {
    return images.empty() || images.front().is_mask ? nullptr : &images.front();
  }
  auto members() {
    return std::tie(index, part, source, line, split, key, companions, syntax, record, original, ends_in_crlf, broken,
                    row, images, declared_width, declared_height, size_placeholders, labels, texts, annotations,
                    groundings, findings);
  }
};

struct Verdict {
  Findings findings;  ///< Those that the profile reports, each with its severity and place.
  Findings quiet_repairs;
  bool quarantined = false;
  std::vector<Edit> edits;  ///< For a kept sample.
};

}  // namespace datavet
