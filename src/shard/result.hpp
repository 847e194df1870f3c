#pragma once

#include "pipeline/check.hpp"
#include "settings/options.hpp"
#include "shard/stamp.hpp"
#include "util/wire.hpp"

// A shard's result is shard.json, which says that it is whole, and shard.bin: a Spool of an Origin, the batches of
// StoredSamples, and an Ending. Any change to how those are stored needs a new format version, and a reader for the old
// one. Version 1 has no stamps, and fewer facts about images.
namespace datavet::shard {

inline constexpr std::int64_t format_version = 2;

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

struct StoredSample {
  Sample sample;
  std::vector<Stamp> stamps;  ///< One for each image.
  /// Of the result that it was read from.
  wire::Version version = wire::Version::current;

  auto members() { return std::tie(sample, stamps); }
  auto members_in_version_1() { return std::tie(sample); }
};

/// Whether the image's bytes were read, so that its `content` is set.
inline bool was_read(const ImageFile& image) {
  return image.state == FileState::present || image.state >= FileState::crashed;
}

struct Ending {
  Findings findings;  ///< Those that the layout added as it was read.
  std::uint64_t by_identity = 0;
  std::uint64_t by_content = 0;
  std::uint64_t probed = 0;
  Stamp archives = no_stamp;

  auto members() { return std::tie(findings, by_identity, by_content, probed, archives); }
  auto members_in_version_1() { return std::tie(findings, by_identity, by_content, probed); }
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

  /// The sample that comes next; null after the last.
  StoredSample* front();
  void pop() { ++taken_; }

  std::string folder;
  wire::Version version = wire::Version::current;
  Origin origin;
  Ending ending;

 private:
  template <class Value>
  void read_block(std::uint64_t& position, Value& value) const;

  std::uint64_t size_ = 0;
  std::uint64_t ending_at_ = 0;
  std::uint64_t position_ = 0;
  std::vector<StoredSample> batch_;
  std::size_t taken_ = 0;
};

}  // namespace datavet::shard
