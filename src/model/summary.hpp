#pragma once

#include <string>
#include <vector>

#include "model/coverage.hpp"
#include "model/dataset.hpp"
#include "model/finding.hpp"
#include "model/timings.hpp"

namespace datavet {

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
  std::vector<RuleCount> rules;  ///< The most severe first, and of those the most frequent.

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
  double seconds = 0;
  Timings timings;

  [[nodiscard]] std::uint64_t count(Severity severity) const {
    std::uint64_t total = 0;
    for (const RuleCount& rule : rules) total += rule.severity == severity ? rule.count : 0;
    return total;
  }
};

}  // namespace datavet
