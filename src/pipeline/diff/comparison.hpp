#pragma once

#include "pipeline/diff/match.hpp"
#include "pipeline/diff/targets.hpp"

namespace datavet::diff {

/// What has happened to a sample. One that is in both versions may be relabelled, moved and edited at once.
enum class Event : std::uint8_t { added, removed, relabelled, moved, renamed, edited };

inline constexpr auto event_names =
    std::to_array<std::string_view>({"added", "removed", "relabelled", "moved", "renamed", "edited"});

/// A number for each Event.
struct EventCounts {
  std::array<std::uint64_t, event_names.size()> counts{};

  std::uint64_t& operator[](Event event) { return counts.at(static_cast<std::size_t>(event)); }
  std::uint64_t operator[](Event event) const { return counts.at(static_cast<std::size_t>(event)); }
  /// "3 added" and the like, for those that are not 0.
  [[nodiscard]] std::vector<std::string> phrases() const;
};

/// One sample that differs.
struct Change {
  std::uint32_t before = no_sample;
  std::uint32_t after = no_sample;
  std::uint8_t events = 0;  ///< A bit for each.

  void add(Event event) { events |= 1U << static_cast<unsigned>(event); }
  [[nodiscard]] bool has(Event event) const { return (events >> static_cast<unsigned>(event) & 1U) != 0; }
  [[nodiscard]] std::vector<std::string> event_words() const;
};

struct BeforeAndAfter {
  std::uint64_t before = 0;
  std::uint64_t after = 0;
};

struct SplitChange {
  BeforeAndAfter samples;
  std::map<std::string, BeforeAndAfter> classes;
  /// A sample that has moved counts for both of its splits.
  EventCounts events;
  std::map<std::string, std::uint64_t> moved_from;
  std::map<std::string, std::uint64_t> moved_to;
};

struct ClassChange {
  struct Renumbered {
    std::string name;
    std::int64_t before = 0;
    std::int64_t after = 0;
  };

  std::vector<std::string> added;
  std::vector<std::string> removed;
  std::vector<Renumbered> renumbered;
};

/// The errors and warnings of one rule.
struct FindingChange {
  std::uint64_t fresh = 0;
  std::uint64_t cured = 0;
  std::uint64_t as_before = 0;
};

/// All that differs between two versions of a dataset.
struct Comparison {
  Comparison(const Table& old, const Table& now, unsigned jobs);

  [[nodiscard]] bool has_differences() const;

  const Table& before;
  const Table& after;
  Partners partners;
  std::vector<Change> changes;  ///< In the order of the new version, and then the removed samples.

  EventCounts events;
  std::map<std::string, SplitChange> splits;
  /// How many samples or boxes went from one class to another.
  std::map<std::pair<std::string, std::string>, std::uint64_t> relabellings;
  /// How many relabelled samples have each of `TargetChange::parts`.
  std::map<std::string_view, std::uint64_t> changed_parts;
  BoxCounts boxes;  ///< In the samples that both versions have.
  ClassChange classes;
  std::map<std::string, FindingChange> findings;

 private:
  void count_splits();
  void compare_samples(unsigned jobs);
  void add(const Change& change, const TargetChange& targets);
  void compare_classes();
  void compare_findings();

  std::vector<std::string> old_splits_;
  std::vector<std::string> new_splits_;
};

}  // namespace datavet::diff
