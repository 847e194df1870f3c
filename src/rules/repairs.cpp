#include "rules/repairs.hpp"

#include <algorithm>
#include <cmath>

#include "util/text.hpp"

namespace datavet {
namespace {

using image::Format;

/// Whether turning the picture would part it from a mask or a size that fits it as it is stored.
bool is_labelled_as_stored(const Sample& sample, const image::Facts& facts) {
  if (facts.orientation < 5 || facts.width == facts.height) return false;
  return sample.declared_width == facts.width || std::ranges::any_of(sample.images, [&](const ImageFile& image) {
           return image.is_mask && image.facts.width == facts.width;
         });
}

bool can_make(const Repairs& asked, const Sample& sample, const image::Facts& facts, Remedy remedy) {
  const bool has_exif = facts.format == Format::jpeg || facts.format == Format::png || facts.format == Format::webp;
  const bool can_recode = (has_exif || facts.format == Format::tiff || facts.format == Format::bmp) &&
                          !facts.animated && !is_labelled_as_stored(sample, facts);
  switch (remedy) {
    case Remedy::strip_metadata: return has_exif;
    case Remedy::turn_upright: return asked.bake_rotation && can_recode;
    case Remedy::to_rgb8: return asked.to_rgb8 && can_recode;
    case Remedy::map_255_to_1: return asked.mask_255_to_1 && can_recode && facts.colour != image::Colour::palette;
    default:
      return can_recode && (asked.nan_value || facts.pixels.nan_count == 0) &&
             (asked.inf_value || facts.pixels.inf_count == 0);
  }
}

}  // namespace

void repair_image(const Context& context, const Sample& sample, const ImageFile& file, Remedy remedy,
                  Finding& finding) {
  // A member of an archive is not rewritten.
  if (!context.settings.fixing || !sample.key.empty() ||
      !can_make(context.settings.repairs, sample, file.facts, remedy))
    return;
  finding.cured().remedy = remedy;
}

void replace_number(const Context& context, const Value& value, Finding& finding) {
  const Repairs& asked = context.settings.repairs;
  const std::optional<double> replacement = std::isnan(value.number) ? asked.nan_value : asked.inf_value;
  if (replacement) finding.repair(value.span, fmt::format("{}", value.number < 0 ? -*replacement : *replacement));
}

void clip_box(const Context& context, const Sample& sample, const Annotation& annotation, Finding& finding) {
  if (!context.settings.repairs.clip_boxes) return;
  const BoxFormat format = context.survey.boxes.format;
  double width = 1;
  double height = 1;
  if (is_in_pixels(format)) {
    const image::Facts& facts = sample.picture()->facts;
    const bool turned = facts.orientation >= 5 && !is_labelled_as_stored(sample, facts);
    width = turned ? facts.height : facts.width;
    height = turned ? facts.width : facts.height;
  }
  const Corners old = corners_of(annotation.box, format);
  const Corners cut{std::max(old.left, 0.0), std::max(old.top, 0.0), std::min(old.right, width),
                    std::min(old.bottom, height)};
  // A box that is wholly outside is more than a slip of the mouse.
  if (!cut.has_area()) return;
  std::vector<std::string> numbers;
  for (const double number : box_of(cut, format)) numbers.push_back(fmt::format("{:.8g}", number));
  finding.repair(annotation.box_span,
                 sample.syntax == Syntax::text ? join(numbers, " ") : "[" + join(numbers, ", ") + "]");
}

void drop_bad_annotations(const Context& context, const Sample& sample, Findings& findings) {
  if (!context.settings.repairs.drop_annotations) return;
  for (Finding& finding : findings) {
    if (finding.repaired || context.dataset.profile.severity(find_rule(finding.rule)) != Severity::error) continue;
    for (const Annotation& annotation : sample.annotations) {
      if (annotation.field != finding.field || annotation.line != finding.line) continue;
      for (const Span part : annotation.parts) finding.repair(part, "", Edit::Kind::removal);
    }
  }
}

bool shifts_labels(const Context& context, const LabelSpread& spread) {
  const bool starts_at_1 =
      spread.one_based || (!context.dataset.classes.count && spread.values.contains(1) && !spread.values.contains(0));
  return context.settings.repairs.shift_labels && starts_at_1 && &spread != &context.survey.masks.values;
}

}  // namespace datavet
