#pragma once

#include "rules/judge.hpp"

// Masks that are painted in colours, which the loader turns into classes by a map.
namespace datavet {

/// Counts the colours of a mask that the map lacks.
void add_unknown_colours(MaskSpread& spread, const image::Facts& mask, const ColourMap& map);

/// The colours that most masks have and the map lacks, as a list for a message.
std::string commonest_unknown_colours(const MaskSpread& spread);

/// For a mask that the map applies to. Returns whether the map has all its colours.
bool check_colours(const Context& context, const Sample& sample, const ImageFile& mask, Findings& findings);

/// Whether the map has all the colours of a mask's palette, but gives some of them another index.
bool has_reordered_palette(const image::Facts& mask, const ColourMap& map);

/// Asks `fix` to replace the colours of a mask, if the user wants that.
void offer_indices(const Context& context, const Sample& sample, const ImageFile& mask, Findings& findings);

void check_all_colours(const Context& context, Findings& findings);

}  // namespace datavet
