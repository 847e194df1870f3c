#pragma once

#include <string>
#include <vector>

#include "image/facts.hpp"
#include "model/finding.hpp"
#include "parse/value.hpp"
#include "util/hash.hpp"

namespace datavet {

/// How far the attempt to read and probe a file came.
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
  FileState state = FileState::present;
  /// What more there is to say about `state`: the system's words, or the file that a missing one may be a slip for.
  std::string detail;
  std::string link_target;  ///< From the root, if `path` is a symbolic link to a file inside it.
  Digest content;
  image::Facts facts;

  [[nodiscard]] bool has_size() const { return state == FileState::present && facts.width > 0 && facts.height > 0; }
  auto members() { return std::tie(path, field, is_mask, state, detail, link_target, content, facts); }
};

/// One object in a picture.
struct Annotation {
  std::string field;
  std::uint64_t line = 0;
  Value category;           ///< Absent where the layout has none.
  std::vector<double> box;  ///< Four numbers in the dataset's box format, or none.
  Span box_span;
  std::vector<Span> parts;  ///< What must go from the record to drop the annotation.

  auto members() { return std::tie(field, line, category, box, box_span, parts); }
};

/// What every layout is turned into, so that a rule is written once.
struct Sample {
  std::uint64_t index = 0;  ///< In input order, from 0.
  std::uint32_t part = 0;   ///< Which of the layout's manifests or archives it came from.
  std::string source;
  std::uint64_t line = 0;
  std::string split;

  Syntax syntax = Syntax::text;
  std::string record;    ///< The text that spans refer to, and that goes to clean/ with its edits.
  std::string original;  ///< The text as it was on disk, where the reader had to mend it to give `record`.
  bool ends_in_crlf = false;
  /// Lies past the first block of its split, from which Hugging Face takes the types of all columns.
  bool late = false;
  /// The record could not be read; `images` holds at most a guess, and no further rule applies.
  bool broken = false;

  Value row;  ///< All the columns, where the layout has any.
  std::vector<ImageFile> images;
  std::vector<Value> labels;  ///< Each keyed by its column.
  std::vector<Value> texts;
  std::vector<Annotation> annotations;
  Findings findings;  ///< What the reader found.

  /// The picture that labels and annotations are about, if there is one.
  [[nodiscard]] const ImageFile* picture() const {
    return images.empty() || images.front().is_mask ? nullptr : &images.front();
  }
  auto members() {
    return std::tie(index, part, source, line, split, syntax, record, original, ends_in_crlf, late, broken, row, images,
                    labels, texts, annotations, findings);
  }
};

struct Verdict {
  Findings findings;  ///< Those that the profile reports, each with its severity and place.
  bool quarantined = false;
  std::vector<Edit> edits;  ///< For a kept sample.
};

}  // namespace datavet
