#pragma once

#include "rules/judge.hpp"

// The repairs that only `fix` makes. Each is made only if it was asked for. Where one cannot be made, the finding
// gets advice that does not name it.
namespace datavet {

/// Has the image's file rewritten.
void repair_image(const Context& context, const Sample& sample, const ImageFile& file, Remedy remedy, Finding& finding);

/// Puts the value that was asked for in the place of NaN or infinity.
void replace_number(const Context& context, const Value& value, Finding& finding);

/// The edges of the sample's picture, in the units of its boxes. This may look at all of them.
Corners edges_of_picture(const Context& context, const Sample& sample);

/// Cuts the box down to those edges.
void clip_box(const Context& context, const Sample& sample, const Annotation& annotation, const Corners& edges,
              Finding& finding);

/// Drops each annotation that has an error, where the error would otherwise quarantine its picture.
void drop_bad_annotations(const Context& context, const Sample& sample, Findings& findings);

/// Whether 1 is to be taken from each of these labels.
bool shifts_labels(const Context& context, const LabelSpread& spread);

}  // namespace datavet
