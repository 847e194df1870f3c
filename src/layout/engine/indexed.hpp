#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "base/parse/value.hpp"
#include "base/text_file.hpp"
#include "layout/engine/writer.hpp"
#include "layout/layout.hpp"
#include "layout/listing/file_tree.hpp"
#include "layout/reading.hpp"
#include "model/finding.hpp"
#include "model/sample.hpp"
#include "model/sink.hpp"
#include "source/source.hpp"

// The engine of indexed files: a file has many records, and each sample knows the bytes of its own as its `pieces`.
// One writer copies the file and applies the drops and the edits.

namespace datavet {

/// Opens the new version of a file that is being written.
using OpenEdited = std::function<std::unique_ptr<InputFile>()>;

/// An index file that has been opened.
class IndexFile : public IndexEntry {
 public:
  IndexFile(const FileTree& tree, IndexEntry entry, std::string fallback_encoding)
      : IndexEntry(std::move(entry)),
        source(tree.source()),
        absolute(tree.absolute(path)),
        encoding(std::move(fallback_encoding)) {}
  IndexFile(const IndexFile&) = delete;
  IndexFile& operator=(const IndexFile&) = delete;
  virtual ~IndexFile() = default;

  /// The text that the offsets of the records refer to.
  [[nodiscard]] virtual TextReader open_text() const { return {source.open(absolute), encoding}; }

  /// Returns null if the file must stay as it is. `found` is as in WriteRequest.
  [[nodiscard]] virtual std::unique_ptr<FileEditor> editor(const std::string& to, const FileVerdict& verdict,
                                                           const Findings& found) const;

  /// The changes to the records that belong to no sample.
  [[nodiscard]] virtual std::vector<RecordChange> own_changes(const FileVerdict& /*verdict*/) const { return {}; }
  /// Whether the verdict asks for a change of the notation, such as another delimiter.
  [[nodiscard]] virtual bool needs_reformatting(const FileVerdict& /*verdict*/) const { return false; }
  /// Makes that change, in a text whose records have been dropped and edited already.
  virtual void reformat(const OpenEdited& /*open_edited*/, const FileVerdict& /*verdict*/,
                        BufferedFile& /*out*/) const {}

  const Source& source;
  const std::string absolute;
  const std::string encoding;  ///< What --encoding names.
  Separator separator = Separator::line_break;
  /// False if the file cannot be read to its end. Nothing is written for it then.
  bool is_whole = true;
};

class IndexedLayout : public Layout {
 public:
  using Layout::Layout;

  [[nodiscard]] Parts parts(Share share) const override { return as_parts(counted_part(sample_counts, share)); }
  [[nodiscard]] std::unique_ptr<Part> part_with(const Locator& locator) const override { return part_of_one(locator); }
  /// A file that needs no change is copied byte for byte, or for a fix is left out.
  [[nodiscard]] std::unique_ptr<Sink> writer(const WriteRequest& request) const override;

  /// One for each of the reading's `indexes`.
  std::vector<const IndexFile*> files;
  /// How many samples each file has, unless the layout has its own `parts`.
  std::vector<std::uint64_t> sample_counts;
  /// Whether each sample's pieces come after those of the sample before, so that none waits in memory to be written.
  bool has_pieces_in_order = false;
};

/// Adds a record to the sample's own, and returns where it is there.
inline Span add_piece(std::string_view text, std::uint64_t offset, Sample& sample) {
  const Span span = span_between(sample.record.size(), sample.record.size() + text.size());
  sample.record += text;
  sample.pieces.push_back({offset, text.size(), span});
  return span;
}

}  // namespace datavet
