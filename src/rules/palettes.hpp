#pragma once

#include "rules/survey.hpp"

// A program that makes a palette for each file numbers the colours that it happens to find, so masks that look alike
// give one class different indices.
namespace datavet {

void add_palette(MaskSpread& spread, const image::Histogram& histogram);

/// Keeps in `indices_by_colour` only the colours that the masks disagree about.
void settle_palettes(MaskSpread& spread);

/// Reports a mask that departs from the palette of most.
void check_palette(const MaskSpread& spread, const image::Histogram& histogram, Findings& findings);

/// Reports masks that have no palette in common.
void check_all_palettes(const MaskSpread& spread, Findings& findings);

}  // namespace datavet
