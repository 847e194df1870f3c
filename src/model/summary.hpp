#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "model/dataset.hpp"
#include "model/finding.hpp"

namespace datavet {

/// What a verdict covers.
struct Coverage {
  static constexpr std::size_t most_paths = 1000;

  /// "pictures", and those of "labels", "boxes", "polygons", "keypoints", "masks", "pairs" and "text" that were read.
  /// `trace` also has "samples" and "batches".
  std::vector<std::string> checked;
  /// The first `most_paths` of the files that were not read and are not known to be harmless.
  std::vector<std::string> unread;
  std::uint64_t unread_count = 0;

  [[nodiscard]] bool is_images_only() const { return checked.size() == 1 && checked.front() == "pictures"; }
};

/// Where a run's time went, in seconds.
struct Timings {
  // The stages, which run one after the other.
  double listing = 0;
  double observing = 0;
  double surveying = 0;
  double comparing = 0;
  double judging = 0;
  double testing = 0;    ///< The doctor and the smoke test.
  double embedding = 0;  ///< All that --semantic adds.
  double reporting = 0;

  // Parts of observing, each summed over the threads.
  double parsing = 0;
  double looking_up = 0;
  double reading = 0;
  double probing = 0;

  // How the facts about each image were found.
  std::uint64_t by_identity = 0;
  std::uint64_t by_content = 0;
  std::uint64_t probed = 0;
  std::uint64_t bytes_read = 0;
  /// The parts of tar, Parquet and Arrow files whose samples came from the cache.
  std::uint64_t parts_reused = 0;

  /// Why the cache could not be used; empty if it could.
  std::string cache_trouble;

  [[nodiscard]] double total() const {
    return listing + observing + surveying + comparing + judging + testing + embedding + reporting;
  }
};

struct RuleCount {
  const Rule* rule = nullptr;
  Severity severity = Severity::off;
  std::uint64_t count = 0;
  std::uint64_t repaired = 0;
  std::uint64_t of_samples = 0;  ///< How many are about a sample, and not the whole dataset.
  Findings examples;             ///< The first `most_examples`.

  static constexpr std::size_t most_examples = 1000;
};

struct SplitSize {
  std::string name;
  std::uint64_t samples = 0;
  std::uint64_t kept = 0;
};

/// What a further examination, such as the smoke test, has to say besides its findings.
struct Section {
  std::string name;                ///< Its key in summary.json.
  std::string json;                ///< Its value there.
  std::vector<std::string> lines;  ///< For people. One that starts with a space is part of a table.
  std::string markdown;            ///< What a job's summary shows after the first line.
  std::string pictures;            ///< JSON for the report, which has the images in it.
};

/// The outcome of a check.
struct Summary {
  bool passed = false;
  /// It passed only through --max-quarantined.
  bool forgiven = false;
  /// No error of the whole dataset is left in clean/.
  bool clean_is_fit = true;
  bool has_clean = true;

  Dataset dataset;
  Coverage coverage;
  std::uint64_t samples = 0;
  /// For a smoke test alone that took only some of the samples: how many it took.
  std::optional<std::uint64_t> tried;
  std::uint64_t kept = 0;
  std::uint64_t quarantined = 0;
  std::uint64_t repaired = 0;  ///< Kept samples with a repair.
  /// The quarantined samples that count against the gate: all, unless a baseline or --changed-since excuses some.
  std::uint64_t unexcused = 0;
  std::vector<SplitSize> splits;
  std::map<std::string, std::uint64_t> class_counts;  ///< By name, over the kept samples.
  std::vector<RuleCount> rules;                       ///< The most severe first, and of those the most frequent.

  std::uint64_t images_to_leave_out = 0;
  std::uint64_t damaged_images = 0;
  /// Paths with a line break in them, which a list with one path on each line cannot hold.
  std::uint64_t unlistable_images = 0;

  /// For a dataset that a plain loop could read too: the rules that are errors under `plain`.
  std::optional<std::vector<std::string>> plain_errors;
  /// The rules that --fast left out.
  std::vector<std::string> skipped_rules;
  std::vector<Section> sections;
  std::string out;  ///< Absolute.
  /// The path and the flags with which `fix` reads the same dataset, for a shell. Each flag follows a space. The
  /// path is empty where `fix` cannot follow.
  std::string fix_path;
  std::string fix_flags;
  double seconds = 0;
  Timings timings;

  [[nodiscard]] std::uint64_t count(Severity severity) const {
    std::uint64_t total = 0;
    for (const RuleCount& rule : rules) total += rule.severity == severity ? rule.count : 0;
    return total;
  }
};

}  // namespace datavet
