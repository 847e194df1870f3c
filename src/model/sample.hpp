#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "base/hash.hpp"
#include "base/parse/value.hpp"
#include "base/text_file.hpp"
#include "image/facts.hpp"
#include "model/finding.hpp"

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

/// Where a sample was read.
struct Origin {
  enum class Kind : std::uint8_t {
    files,   ///< Its files are its own, and `source` is its label file if it has one.
    record,  ///< A record of a text file that has many.
    member,  ///< Members of an archive. `line` is the number of the first.
    row,     ///< A row of a table, whose columns have types. `line` is its number.
    traced,  ///< What a user's loader returned. `part` is the loader's number, and `position` the index.
  };

  Kind kind = Kind::files;
  std::uint32_t part = 0;      ///< Which of the layout's index files it came from.
  std::uint64_t position = 0;  ///< Among the samples of that file, from 0.
  std::string source;
  std::uint64_t line = 0;
  std::string key;  ///< What the loader of a container knows it by.
  /// Samples with different numbers are never loaded together, so they are not duplicates of each other.
  std::uint32_t collection = 0;
  /// It lies past the rows from which the loader takes the types of the columns.
  bool is_past_first_block = false;

  auto members() { return std::tie(kind, part, position, source, line, key, collection, is_past_first_block); }
};

/// Where an image lies inside another file, so that it can be read again.
struct Locator {
  std::string container;  ///< From the root. It is empty for an image that is a file of its own.
  // These two are those of the sample's Origin.
  std::uint32_t part = 0;
  std::uint64_t position = 0;

  auto members() { return std::tie(container, part, position); }
};

/// Where an image is. `fetch_images` finds the image again by it.
struct ImageRef {
  std::string path;  ///< As in `ImageFile`.
  Locator locator;

  [[nodiscard]] bool is_embedded() const { return !locator.container.empty(); }

  auto members() { return std::tie(path, locator); }
};

/// A file that a sample opens as an image.
struct ImageFile {
  std::string path;  ///< From the root, as spelled on disk. Outside the root it is absolute or starts with "..".
  std::string field;
  bool is_mask = false;
  /// It is the sample's image once more, as the record embeds it. It is checked, but is no image of its own.
  bool is_embedded_copy = false;
  FileState state = FileState::present;
  /// More about `state`: the system's error message, or the file that a missing path may be a typo for.
  std::string detail;
  std::string link_target;  ///< From the root, if `path` is a symbolic link to a file inside it.
  Digest content;
  image::Facts facts;
  /// The bytes of an archive member, which are kept until it has been probed.
  std::optional<std::string> bytes;
  Locator locator;
  /// For an embedded image: whether a fix can put other bytes in its place.
  bool can_be_replaced = false;
  /// For a missing file: what would make the record name the file in `detail`.
  std::vector<Edit> edits_to_relink;

  [[nodiscard]] bool is_embedded() const { return !locator.container.empty(); }
  [[nodiscard]] ImageRef ref() const { return {path, locator}; }

  [[nodiscard]] bool has_size() const { return state == FileState::present && facts.width > 0 && facts.height > 0; }
  /// Whether it has this size, as it is stored or as its orientation turns it.
  [[nodiscard]] bool has_size(std::int64_t width, std::int64_t height) const {
    return (facts.width == width && facts.height == height) ||
           (facts.orientation >= 5 && facts.width == height && facts.height == width);
  }
  auto members() {
    return std::tie(path, field, is_mask, is_embedded_copy, state, detail, link_target, content, facts, locator,
                    can_be_replaced, edits_to_relink);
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
  std::uint64_t hash = 0;  ///< Of all its numbers.

  /// Takes x and y in turn.
  void add(double number) {
    if (!std::isfinite(number) && std::isfinite(first_non_finite)) first_non_finite = number;
    double& lowest = numbers % 2 == 0 ? left : top;
    double& highest = numbers % 2 == 0 ? right : bottom;
    if (numbers < 2 || number < lowest) lowest = number;
    if (numbers < 2 || number > highest) highest = number;
    ++numbers;
    hash = (std::rotl(hash, 23) ^ std::bit_cast<std::uint64_t>(number)) * 0x9e3779b97f4a7c15;
  }
  auto members() { return std::tie(numbers, left, top, right, bottom, first_non_finite, is_outline, hash); }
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
  std::uint64_t rle_hash = 0;  ///< Of the runs of a mask that is written in the record.
  std::vector<Keypoint> keypoints;
  std::vector<Span> parts;  ///< What must go from the record to drop the annotation.

  auto members() {
    return std::tie(field, line, category, box, box_span, number_spans, polygons, rle_hash, keypoints, parts);
  }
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

/// One turn of a conversation.
struct Utterance {
  std::string role;
  std::vector<Span> parts;  ///< Its texts and its blocks of media, each a JSON value in the sample's record.

  auto members() { return std::tie(role, parts); }
};

/// One record of an index file. A sample of COCO has one for its image, and one for each annotation.
struct Piece {
  std::uint64_t offset = 0;  ///< In the file's text as UTF-8. In a table, it is the index of the row.
  std::uint64_t size = 0;
  Span span;  ///< Where the sample's record has it, or its start if it is too long to read.

  auto members() { return std::tie(offset, size, span); }
};

/// What every layout is turned into, so that a rule is written once.
struct Sample {
  std::uint64_t index = 0;  ///< In input order, from 0.
  Origin origin;
  std::string split;
  /// Files other than images that belong to it alone, such as its label file.
  std::vector<std::string> companions;

  Syntax syntax = Syntax::text;
  std::string record;         ///< The text as it is written, which spans refer to.
  std::vector<Piece> pieces;  ///< Empty if the record is a file of its own, or lies in a container.
  Encoding encoding;          ///< Of a record that is a file of its own.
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
  std::vector<Utterance> conversation;
  Findings findings;  ///< What the reader found.

  /// Stays the same if the sample moves, changes its split or gets other labels. It comes from the paths of its images,
  /// or from the bytes of those that are embedded. A sample without an image is known by its record.
  [[nodiscard]] Digest id() const;
  /// Covers the bytes of its images or those of its masks. For one file, it is that file's digest, and for none, zero.
  [[nodiscard]] Digest content_digest(bool of_masks = false) const;
  /// Its columns, without the object in which the rows of a table's further configuration are wrapped.
  [[nodiscard]] const Value& row_as_written() const;

  /// Adds an image that lies inside the sample's source.
  ImageFile& embed(std::string path, std::string_view field, std::optional<std::string> bytes);
  [[nodiscard]] bool has_caption() const {
    return std::ranges::any_of(texts, [](const Value& text) { return !text.text.empty() || !text.items.empty(); });
  }
  /// The image that labels and annotations are about, if there is one.
  [[nodiscard]] const ImageFile* main_image() const {
    return images.empty() || images.front().is_mask ? nullptr : &images.front();
  }
  auto members() {
    return std::tie(index, origin, split, companions, syntax, record, pieces, encoding, broken, row, images,
                    declared_width, declared_height, size_placeholders, labels, texts, annotations, groundings,
                    conversation, findings);
  }
};

struct Verdict {
  Findings findings;  ///< Those that the profile reports, each with its severity and place.
  Findings quiet_repairs;
  bool quarantined = false;
  std::vector<Edit> edits;  ///< For a kept sample.
  std::string line;         ///< Its line of samples.jsonl, if that has been prepared.

  /// A repair is only in clean/, so the sample is still broken for a loader that reads the dataset itself.
  [[nodiscard]] bool has_error() const {
    return quarantined || std::ranges::count(findings, Severity::error, &Finding::severity) > 0;
  }
};

/// A batch of samples in the form of base/wire.hpp. Its templates take long to compile, so that is done once.
std::string encode_samples(const std::vector<Sample>& samples);
/// Reuses the memory of the samples that are there.
void decode_samples(std::string_view bytes, std::vector<Sample>& samples);

}  // namespace datavet
