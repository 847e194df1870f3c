#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "layout/history.hpp"
#include "layout/locate.hpp"
#include "model/dataset.hpp"
#include "model/sample.hpp"
#include "model/sink.hpp"
#include "parse/json_framer.hpp"

namespace datavet {

/// Changes to the columns that Hugging Face needs, made as each row is read.
struct Rearrangement {
  bool file_name_first = false;
  std::vector<std::string> renamed;  ///< Each gets `renamed_suffix`.

  static constexpr std::string_view renamed_suffix = "_original";
};

/// Text between two rows that is kept, because the rule that would remove it is off.
struct BetweenRows {
  std::string after_last;  ///< On the line of the row before.
  std::string lines;       ///< Whole lines, each with its line break.
  std::string before_next;
  bool share_line = false;
};

/// One pass over the rows of a manifest.
class RowStream {
 public:
  virtual ~RowStream() = default;
  virtual std::optional<Frame> next() = 0;
  [[nodiscard]] virtual std::uint64_t bytes_read() const = 0;
  /// Reports problems with the file as a whole. Call it after the last row.
  virtual void report_oddities(Findings& findings) const = 0;
  /// Whether the rows ended early, because the rest of the file cannot be read.
  [[nodiscard]] virtual bool is_damaged() const { return false; }

  /// The text that the last call to `next` skipped and that clean/ must keep.
  BetweenRows kept;
};

/// A JSONL, CSV or Parquet file, or a list of paths.
class Manifest {
 public:
  Manifest(const FileTree& tree, std::string_view relative, std::string fallback_encoding);
  virtual ~Manifest() = default;

  [[nodiscard]] virtual std::string_view format() const = 0;
  [[nodiscard]] virtual std::unique_ptr<RowStream> rows() const = 0;
  /// Parses `sample.record` into `sample.row`. First repairs the text, if its meaning is certain and the rule is on.
  virtual void parse(Sample& sample) const = 0;
  /// Whether the row comes after the block from which Hugging Face infers the column types.
  [[nodiscard]] virtual bool is_past_first_block(const Frame& row, std::uint64_t number) const = 0;
  [[nodiscard]] virtual std::unique_ptr<History> history(const FileTree& tree,
                                                         const std::string& named_encoding) const {
    return std::make_unique<History>(tree, named_encoding);
  }
  /// For a file that is not text, a sink that writes it to `to`. It writes nothing if no row changes.
  [[nodiscard]] virtual std::unique_ptr<Sink> own_writer(const std::string& /*to*/, const Findings& /*found*/) const {
    return nullptr;
  }
  /// The text before the first row in clean/.
  [[nodiscard]] virtual std::string preamble() const { return {}; }

  /// Whether text between the rows must be kept, because a rule that would remove it is off.
  [[nodiscard]] virtual bool keeps_text_between_rows() const = 0;
  /// Whether clean/ has its rows in one JSON array.
  [[nodiscard]] virtual bool stays_array() const { return false; }
  /// Whether its loaders expect a byte-order mark, so that none is reported.
  [[nodiscard]] virtual bool allows_mark() const { return false; }

  [[nodiscard]] bool mends(const Rule& rule) const { return profile == nullptr || profile->reports(rule); }

  /// Opens the file at its start.
  [[nodiscard]] TextReader open_text() const { return {source.open(absolute), encoding}; }
  /// Puts the unparsed row into the sample.
  void start_sample(Frame row, Sample& sample) const;
  /// Reports what is wrong with the file as a whole, after its last row.
  void report_whole_file(const RowStream& finished, std::uint64_t row_count, Findings& findings) const;

  const Source& source;
  std::string path;  ///< From the root.
  std::string absolute;
  std::string encoding;
  std::string split;
  PathFrame frame;
  /// For the columns whose paths start in another folder than those of the images.
  std::map<std::string, PathFrame> column_frames;
  Rearrangement rearrangement;
  /// Null until the manifest is known to be one of the dataset's.
  const Profile* profile = nullptr;
  /// The columns that hold regression targets, according to the task.
  std::vector<std::string> quantities;
  /// Whether Hugging Face would find it by its name.
  bool is_metadata = false;
  /// Whether this is a .json file that holds one array of rows, which is valid.
  bool is_array_file = false;
};

std::unique_ptr<Manifest> open_jsonl(const FileTree& tree, std::string_view path, const std::string& encoding);
std::unique_ptr<Manifest> open_table_manifest(const FileTree& tree, std::string_view path);
/// `path_columns` helps to tell the header from a title above it.
std::unique_ptr<Manifest> open_csv(const FileTree& tree, std::string_view path, const std::string& encoding,
                                   const std::vector<std::string>& path_columns);

/// Replaces the sample's record with a repaired one, and saves the text from disk in `sample.original`.
void mend_record(Sample& sample, std::string mended);

/// Marks the sample as one that cannot be read.
Finding& report_malformed(Sample& sample, std::string_view cause);

/// Whether the extension promises one JSON value on each line.
bool is_json_lines(std::string_view path);

}  // namespace datavet
