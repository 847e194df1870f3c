#pragma once

#include "pipeline/check.hpp"
#include "settings/options.hpp"

// A shard's result is shard.json, which says that it is whole, and shard.bin: a Spool of an Origin, the batches of
// Samples, and an Ending. Any change to how those are stored needs a new format version, and a reader for the old one.
namespace datavet::shard {

inline constexpr std::int64_t format_version = 1;

/// What was checked, and how.
struct Origin {
  std::uint64_t index = 0;
  std::uint64_t count = 0;
  std::string path;                     ///< Absolute.
  std::vector<Assignment> assignments;  ///< With absolute folders.
  std::vector<std::string> settings_files;
  Digest data;
  Digest settings;

  auto members() { return std::tie(index, count, path, assignments, settings_files, data, settings); }
};

struct Ending {
  Findings findings;  ///< Those that the layout added as it was read.
  std::uint64_t by_identity = 0;
  std::uint64_t by_content = 0;
  std::uint64_t probed = 0;

  auto members() { return std::tie(findings, by_identity, by_content, probed); }
};

struct Written {
  std::string json;  ///< The text of shard.json.
  std::uint64_t samples = 0;
  Timings timings;
};

/// Observes the layout's share of the samples. `path` and `assignments` are what the check was made from.
Written write_result(Check& check, const std::string& path, std::vector<Assignment> assignments, OutFolder& out,
                     const ProgressListener& progress);

/// Reads a result, sample by sample. Whatever is wrong with it throws an Error that names it.
class Reader {
 public:
  explicit Reader(std::string result_folder);

  /// The sample that comes next; null after the last, when `ending` is set.
  Sample* front();
  void pop() { ++taken_; }

  std::string folder;
  Origin origin;
  Ending ending;

 private:
  template <class Value>
  void read_block(Value& value);

  std::uint64_t size_ = 0;
  std::uint64_t ending_at_ = 0;
  std::uint64_t position_ = 0;
  std::vector<Sample> batch_;
  std::size_t taken_ = 0;
};

}  // namespace datavet::shard
