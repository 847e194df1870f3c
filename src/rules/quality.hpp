#pragma once

#include <map>

#include "model/sample.hpp"

namespace datavet {

/// What the dataset's pictures are like. A night camera's are all dark, so only what sets one apart is worth a note.
struct PictureSpread {
  std::uint64_t pictures = 0;
  std::map<const Rule*, std::uint64_t> flawed;
  std::map<std::uint32_t, std::uint64_t> sides;  ///< Of the squares that have the pictures' areas.
  std::uint32_t usual_side = 0;                  ///< Their median.

  void add(const Sample& sample);
  void merge(const PictureSpread& later);
  void finish();
};

}  // namespace datavet
