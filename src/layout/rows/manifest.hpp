#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/parse/json_framer.hpp"
#include "layout/engine/indexed.hpp"
#include "layout/engine/locate.hpp"
#include "layout/layout.hpp"
#include "model/dataset.hpp"
#include "model/sample.hpp"
#include "model/sink.hpp"

namespace datavet {

/// Changes to the columns that Hugging Face needs, for a file in which column-clash is repaired.
struct Rearrangement {
  bool file_name_first = false;
  std::vector<std::string> renamed;  ///< Each gets `renamed_suffix`.

  static constexpr std::string_view renamed_suffix = "_original";
};

/// One pass over the rows of a manifest.
class RowStream {
 public:
  virtual ~RowStream() = default;
  virtual std::optional<RawRecord> next() = 0;
  [[nodiscard]] virtual std::uint64_t bytes_read() const = 0;
  /// Reports problems with the file as a whole. Call it after the last row.
  virtual void report_oddities(Findings& findings) const = 0;
  /// Whether the rows ended early, because the rest of the file cannot be read.
  [[nodiscard]] virtual bool is_damaged() const { return false; }
};

/// A JSONL, CSV or Parquet file, or a list of paths.
class Manifest : public IndexFile {
 public:
  using IndexFile::IndexFile;

  [[nodiscard]] std::unique_ptr<RowStream> rows() const { return rows_in(source.open(absolute)); }
  /// Parses `sample.record` into `sample.row`. It reads past a fault whose meaning is certain, and proposes its repair.
  virtual void parse(Sample& sample) const = 0;
  /// Whether the row comes after the block from which Hugging Face infers the column types.
  [[nodiscard]] virtual bool is_past_first_block(const RawRecord& /*row*/, std::uint64_t /*number*/) const {
    return false;
  }

  /// Puts the unparsed row into the sample.
  void start_sample(RawRecord row, Sample& sample) const;
  /// Reports what is wrong with the file as a whole, after its last row.
  void report_whole_file(const RowStream& finished, std::uint64_t row_count, Findings& findings) const;
  /// Calls `take` with each of the first rows that can be parsed.
  void for_first_rows(std::size_t most, const std::function<void(Value&)>& take) const;

  Rearrangement rearrangement;
  /// The columns that hold regression targets, according to the task.
  std::vector<std::string> quantities;
  /// Whether this is a .json file that holds one array of rows, which is valid.
  bool is_array_file = false;
  /// Whether its loaders fail on a table without a header.
  bool needs_header = true;

 protected:
  /// Reads a version of this file.
  [[nodiscard]] virtual std::unique_ptr<RowStream> rows_in(std::unique_ptr<InputFile> file) const = 0;
};

extern const Rule column_clash;

/// Opens the file in the notation that its entry gives.
std::unique_ptr<Manifest> open_manifest(const FileTree& tree, IndexEntry entry, const Settings& settings);
std::unique_ptr<Manifest> open_jsonl(const FileTree& tree, IndexEntry entry, const Settings& settings);
std::unique_ptr<Manifest> open_csv(const FileTree& tree, IndexEntry entry, const Settings& settings);
std::unique_ptr<Manifest> open_path_list(const FileTree& tree, IndexEntry entry, const Settings& settings);
std::unique_ptr<Manifest> open_table_manifest(const FileTree& tree, IndexEntry entry, const Settings& settings);

/// Marks the sample as one that cannot be read.
Finding& report_malformed(Sample& sample, std::string_view cause);

/// Whether the extension promises one JSON value on each line.
bool is_json_lines(std::string_view path);

}  // namespace datavet
