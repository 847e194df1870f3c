#include "rules/repairs.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "model/image_ref.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet {
namespace {

using image::Format;

/// Whether some box fits the image as it is stored, but would not fit after the EXIF rotation.
bool has_box_only_as_stored(const Context& context, const Sample& sample, const image::Facts& facts) {
  const BoxFormat format = context.survey.boxes.format;
  const ImageFile stored{.facts = {.width = facts.width, .height = facts.height}};
  const ImageFile turned{.facts = {.width = facts.height, .height = facts.width}};
  return std::ranges::any_of(sample.annotations, [&](const Annotation& annotation) {
    if (annotation.box.empty()) return false;
    const Corners corners = corners_of(annotation.box, format);
    return is_inside(corners, format, &stored) && !is_inside(corners, format, &turned);
  });
}

/// Whether a mask, the declared size or a box fits the unrotated image, so that rotating it would break the labels.
bool is_labelled_as_stored(const Context& context, const Sample& sample, const image::Facts& facts) {
  if (facts.orientation < 5 || facts.width == facts.height) return false;
  if (sample.declared_width == 0 && has_box_only_as_stored(context, sample, facts)) return true;
  return sample.declared_width == facts.width || std::ranges::any_of(sample.images, [&](const ImageFile& image) {
           return image.is_mask && image.facts.width == facts.width;
         });
}

bool is_asked_for(const Repairs& asked, const image::Facts& facts, Remedy remedy) {
  switch (remedy) {
    case Remedy::strip_metadata: return asked.strip_metadata;
    case Remedy::turn_upright: return asked.bake_rotation;
    case Remedy::to_rgb8: return asked.to_rgb8;
    case Remedy::map_255_to_1: return asked.mask_255_to_1;
    case Remedy::colours_to_indices: return asked.colours_to_indices;
    default:
      return (asked.nan_value || facts.pixels.nan_count == 0) && (asked.inf_value || facts.pixels.inf_count == 0);
  }
}

/// If `fix` cannot repair this file, returns what kind of file it is, as a plural. Otherwise returns an empty string.
std::string unrepairable_kind(const Context& context, const Sample& sample, const ImageFile& file, Remedy remedy) {
  const image::Facts& facts = file.facts;
  if (is_member(file, sample) && !context.conventions.can_replace_member(file, sample)) return "members of an archive";
  if (!path_within("", file.path)) return "files outside the dataset's folder";
  const bool has_exif = facts.format == Format::jpeg || facts.format == Format::png || facts.format == Format::webp;
  const bool can_encode = has_exif || facts.format == Format::tiff || facts.format == Format::bmp;
  const bool is_supported = remedy == Remedy::strip_metadata ? has_exif : can_encode;
  if (!is_supported) return "files of this format";
  if (remedy == Remedy::strip_metadata) return "";
  if (facts.animated || (facts.format == Format::tiff && facts.pages > 1)) return "files with several images";
  if (is_labelled_as_stored(context, sample, facts)) return "rotated images whose labels fit the unrotated pixels";
  // WebP has no images with one channel.
  const bool holds_a_byte = facts.format != Format::webp && context.dataset.colours.colours.size() <= 256;
  if (remedy == Remedy::colours_to_indices && !holds_a_byte) return "WebP files, or more than 256 classes";
  return remedy == Remedy::map_255_to_1 && facts.colour == image::Colour::palette ? "masks with a palette" : "";
}

std::string_view manual_fix(Remedy remedy) {
  switch (remedy) {
    case Remedy::strip_metadata: return "Remove the metadata";
    case Remedy::turn_upright: return "Apply the rotation to the pixels";
    case Remedy::to_rgb8: return "Convert the image to 8-bit RGB";
    case Remedy::map_255_to_1: return "Map 255 to 1";
    case Remedy::colours_to_indices: return "Replace the colours by class indices";
    default: return "Replace the values";
  }
}

}  // namespace

void repair_image(const Context& context, const Sample& sample, const ImageFile& file, Remedy remedy,
                  Finding& finding) {
  const std::string kind = unrepairable_kind(context, sample, file, remedy);
  if (remedy == Remedy::turn_upright && is_labelled_as_stored(context, sample, file.facts)) {
    finding.advise(
        "The labels fit the pixels as they are stored, so do not rotate the image. Instead, remove the "
        "orientation from the file's metadata.");
  } else if (!kind.empty()) {
    finding.advise("{} with another tool; datavet does not do that for {}.", manual_fix(remedy), kind);
  } else if (is_asked_for(context.settings.repairs, file.facts, remedy)) {
    finding.cured().remedy = remedy;
  }
}

void replace_number(const Context& context, const Value& value, Finding& finding) {
  const Repairs& asked = context.settings.repairs;
  const std::optional<double> replacement = std::isnan(value.number) ? asked.nan_value : asked.inf_value;
  if (replacement) finding.repair(value.span, fmt::format("{}", value.number < 0 ? -*replacement : *replacement));
}

Corners edges_of_picture(const Context& context, const Sample& sample) {
  if (!is_in_pixels(context.survey.boxes.format) || sample.picture() == nullptr) return {0, 0, 1, 1};
  const image::Facts& facts = sample.picture()->facts;
  const double width = facts.width;
  const double height = facts.height;
  const bool turned = facts.orientation >= 5 && !is_labelled_as_stored(context, sample, facts);
  return {0, 0, turned ? height : width, turned ? width : height};
}

void clip_box(const Context& context, const Sample& sample, const Annotation& annotation, const Corners& edges,
              Finding& finding) {
  if (annotation.box_span.empty() && annotation.number_spans.empty()) {
    finding.advise("Move its corners into the image, or check that the image was not resized after it was labelled.");
    return;
  }
  const BoxFormat format = context.survey.boxes.format;
  const Corners old = corners_of(annotation.box, format);
  const Corners cut{std::max(old.left, 0.0), std::max(old.top, 0.0), std::min(old.right, edges.right),
                    std::min(old.bottom, edges.bottom)};
  // A box that is entirely outside the image is not a small labelling mistake, and clipping cannot fix it.
  if (!cut.has_area()) {
    finding.advise("No part of the box is in the image; correct or remove the annotation.");
    return;
  }
  if (!context.settings.repairs.clip_boxes) return;
  std::vector<std::string> numbers;
  for (const double number : box_of(cut, format)) numbers.push_back(fmt::format("{:.8g}", number));
  for (std::size_t i = 0; i < annotation.number_spans.size(); ++i)
    finding.repair(annotation.number_spans[i], numbers[i]);
  finding.repair(annotation.box_span,
                 sample.syntax == Syntax::text ? join(numbers, " ") : "[" + join(numbers, ", ") + "]");
}

void drop_bad_annotations(const Context& context, const Sample& sample, Findings& findings) {
  if (!context.settings.repairs.drop_annotations || findings.empty()) return;
  std::multimap<std::pair<std::string_view, std::uint64_t>, const Annotation*> by_place;
  for (const Annotation& annotation : sample.annotations)
    by_place.insert({{annotation.field, annotation.line}, &annotation});
  for (Finding& finding : findings) {
    if (finding.repaired || context.dataset.profile.severity(find_rule(finding.rule)) != Severity::error) continue;
    const auto [first, last] = by_place.equal_range({finding.field, finding.line});
    for (auto placed = first; placed != last; ++placed) {
      for (const Span part : placed->second->parts) finding.repair(part, "", Edit::Kind::removal);
    }
  }
}

bool shifts_labels(const Context& context, const LabelSpread& spread) {
  const bool starts_at_1 =
      spread.one_based || (!context.dataset.classes.count && spread.values.contains(1) && !spread.values.contains(0));
  return context.settings.repairs.shift_labels && starts_at_1 && &spread != &context.survey.masks.values;
}

}  // namespace datavet
