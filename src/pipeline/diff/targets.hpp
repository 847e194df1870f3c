#pragma once

#include "judge/box_geometry.hpp"
#include "pipeline/diff/table.hpp"

// Compares what two samples are trained towards.
namespace datavet::diff {

struct Box {
  Corners corners;  ///< As fractions of the image.
  std::string label;
};

/// The label and the boxes of a line, with classes by their names.
struct Targets {
  /// `other` gives the names, if the line's own version knows its classes only by their indices.
  Targets(const Line& line, const Table& table, const Table& other);

  std::string label;  ///< The items of a list are joined by commas.
  std::vector<Box> boxes;
};

struct BoxCounts {
  std::uint64_t added = 0;
  std::uint64_t removed = 0;
  std::uint64_t moved = 0;
  std::uint64_t relabelled = 0;

  [[nodiscard]] std::uint64_t all() const { return added + removed + moved + relabelled; }
};

struct TargetChange {
  BoxCounts boxes;
  /// For the sample's class and for that of each box that got another: what it was, and what it is.
  std::vector<std::pair<std::string, std::string>> classes;
  /// Which of "label", "text", "boxes", "mask" and "details" differ.
  std::vector<std::string_view> parts;
};

TargetChange compare_targets(const Table& before, std::size_t old, const Table& after, std::size_t now);

}  // namespace datavet::diff
