#include "rules/checks.hpp"
#include "rules/label_rules.hpp"
#include "rules/palettes.hpp"
#include "rules/repairs.hpp"
#include "util/text.hpp"

namespace datavet {
namespace {

const Rule mask_size{{
    .id = "mask-size",
    .topic = Topic::masks,
    .severity = Severity::error,
    .finds = "A mask of another size than its picture.",
    .effect = "Cropping and the loss crash; resizing both hides it, and the labels may miss their objects.",
    .cure = "Export the mask at the picture's size.",
}};

const Rule not_indices{{
    .id = "mask-not-indices",
    .topic = Topic::masks,
    .severity = Severity::error,
    .finds = "A mask that is a JPEG or otherwise lossy, is in colour, has several channels, or holds fractions.",
    .effect =
        "It does not give one class index for each pixel: compression invents classes at every edge, colours are not "
        "mapped, and the loss crashes on several channels or takes them for probabilities.",
    .cure = "Save the indices as an 8-bit PNG with one channel; if your loader maps colours, picks a channel or "
            "thresholds, set this rule off.",
}};

const Rule mask_encoding{{
    .id = "mask-encoding",
    .topic = Topic::masks,
    .severity = Severity::warning,
    .finds = "A mask with 1, 2, 4 or 16 bits.",
    .effect = "numpy.array(Image.open(...)) reads its indices; decode_image, OpenCV or convert(\"L\") may give others.",
    .cure = "Save it with one channel of 8 bits.",
}};

const Rule binary_masks{{
    .id = "masks-0-255",
    .topic = Topic::masks,
    .severity = Severity::error,
    .finds = "Masks that hold only 0 and 255, with a class count or with 255 ignored.",
    .effect = "The loss crashes on 255; if 255 is ignored, all the foreground is silently lost.",
    .cure = "Map 255 to 1, as `datavet fix --repair mask-255-to-1` does for masks without a palette. If your loader "
            "maps it, set this rule off.",
}};

bool holds_indices(const image::Facts& facts) {
  return !facts.lossy && !facts.histogram.coloured && !facts.histogram.fractional;
}

/// As Pillow opens it.
bool has_several_channels(const image::Facts& facts) {
  if (facts.colour == image::Colour::rgb || facts.colour == image::Colour::cmyk) return true;
  // A GIF, or a PNG's palette, marks values as transparent and has no channel for it.
  const bool only_marks = facts.format == image::Format::gif ||
                          (facts.format == image::Format::png && facts.colour == image::Colour::palette);
  return facts.alpha && !only_marks;
}

bool are_binary(const Context& context) {
  const LabelSpread& values = context.survey.masks.values;
  return context.survey.masks.only_0_and_255 && !values.values.empty() &&
         (context.dataset.classes.count.value_or(256) < 256 || is_ignored(context.settings, 255));
}

void check_values(const Context& context, const ImageFile& mask, Findings& findings) {
  const auto& values = mask.facts.histogram.values;
  if (are_binary(context) || values.empty()) return;
  for (const auto& [value, count] : values) {
    // With one output and a sigmoid, 1 is the foreground.
    if (value == 1 && context.dataset.classes.count == 1) continue;
    if (!check_range(context, context.survey.masks.values, value, "the mask's value", findings)) return;
  }
  if (values.size() == 1 && is_ignored(context.settings, values.front().value)) {
    report(findings, all_ignored, "every pixel of the mask is the ignore index, {}", values.front().value);
  }
}

}  // namespace

void MaskSpread::add(const ImageFile& mask, const std::string& split) {
  if (!mask.facts.histogram.measured) return;
  ++masks;
  if (!holds_indices(mask.facts) || has_several_channels(mask.facts)) ++without_indices;
  if (!holds_indices(mask.facts)) return;
  add_palette(*this, mask.facts.histogram);
  for (const auto& [value, count] : mask.facts.histogram.values)
    values.add({.kind = Value::Kind::integer, .integer = value}, split);
}

void check_mask(const Context& context, const Sample& sample, const ImageFile& mask, Findings& findings) {
  const image::Facts& facts = mask.facts;
  if (const ImageFile* picture = sample.picture();
      picture != nullptr && picture->has_size() && !picture->has_size(facts.width, facts.height)) {
    report(findings, mask_size, "the mask's size is {}x{}, and the picture's {}x{}", facts.width, facts.height,
           picture->facts.width, picture->facts.height);
  }
  if (!holds_indices(facts)) {
    if (context.survey.masks.mostly_without_indices()) return;
    report(findings, not_indices, "the mask {}",
           facts.lossy                ? fmt::format("is a lossy {}", name(facts.format))
           : facts.histogram.coloured ? "is in RGB colours"
                                      : "holds fractions");
    return;
  }
  if (facts.bits != 8) report(findings, mask_encoding, "the mask has {} for each pixel", counted(facts.bits, "bit"));
  const bool is_binary = context.survey.masks.only_0_and_255 && !facts.histogram.values.empty();
  if (has_several_channels(facts) && !context.survey.masks.mostly_without_indices()) {
    Finding& finding = report(findings, not_indices, "the mask has its indices in several channels");
    // That repair writes one channel.
    if (is_binary) repair_image(context, sample, mask, Remedy::map_255_to_1, finding);
  }
  if (is_binary && (facts.histogram.values.back().value == 255 || has_several_channels(facts)))
    repair_image(context, sample, mask, Remedy::map_255_to_1, repair_quietly(findings, binary_masks));
  check_palette(context.survey.masks, facts.histogram, findings);
  check_values(context, mask, findings);
}

void check_all_masks(const Context& context, Findings& findings) {
  const MaskSpread& spread = context.survey.masks;
  if (spread.mostly_without_indices()) {
    report(findings, not_indices, "{} of {} are lossy, are in RGB colours, have several channels or hold fractions",
           grouped(spread.without_indices), counted(spread.masks, "mask"));
  }
  check_all_palettes(spread, findings);
  if (are_binary(context)) {
    report(findings, binary_masks, "the masks hold only 0 and 255, so 255 must be the foreground");
  } else if (context.dataset.classes.count != 1) {
    check_class_spread(context, spread.values, "values of the masks", findings);
  }
}

}  // namespace datavet
