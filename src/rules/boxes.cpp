#include <cmath>
#include <unordered_set>

#include "rules/checks.hpp"
#include "rules/label_rules.hpp"
#include "rules/repairs.hpp"
#include "util/text.hpp"

namespace datavet {
namespace {

const Rule empty_box{{
    .id = "empty-box",
    .topic = Topic::boxes,
    .severity = Severity::error,
    .finds = "A box whose width or height is 0 or less.",
    .effect = "torchvision's detectors refuse it, and a loss that takes the log of its size gives NaN.",
    .cure = "Remove the annotation; clean/ does.",
}};

const Rule box_outside{{
    .id = "box-outside-image",
    .topic = Topic::boxes,
    .severity = Severity::error,
    .finds = "A box that passes the picture's edge by more than 1% and 2 pixels.",
    .effect = "The loss is silently inflated, and augmentation libraries refuse it.",
    .cure = "Clip the box (`datavet fix --repair clip-boxes`), or check that the picture was not resized after it was "
            "labelled.",
}};

const Rule box_units{{
    .id = "box-units",
    .topic = Topic::boxes,
    .severity = Severity::error,
    .finds = "A box in pixels where shares of the picture are meant, or the reverse.",
    .effect = "Ultralytics drops the image; other loaders silently train on a box in the wrong place.",
    .cure = "Convert the box with the picture's width and height.",
}};

const Rule box_format{{
    .id = "box-format",
    .topic = Topic::boxes,
    .severity = Severity::error,
    .finds = "Boxes of which most make no sense in the dataset's format, and nearly all do in another.",
    .effect = "The model silently learns the wrong places, or the loss becomes NaN.",
    .cure = "Convert all the boxes, or name their format with --box-format.",
}};

const Rule repeated_box{{
    .id = "repeated-box",
    .topic = Topic::boxes,
    .severity = Severity::note,
    .finds = "Two annotations of one picture with the same class and box.",
    .effect = "Ultralytics merges them; elsewhere one of them can never be matched.",
    .cure = "Remove the repeat.",
}};

void check_repeats(const Sample& sample, Findings& findings) {
  if (sample.annotations.size() < 2) return;
  std::unordered_set<std::uint64_t> seen;
  for (const Annotation& annotation : sample.annotations) {
    const std::string_view bytes(reinterpret_cast<const char*>(annotation.box.data()),
                                 annotation.box.size() * sizeof(double));
    if (bytes.empty() || seen.insert(hash64(bytes, hash64(annotation.category.text))).second) continue;
    report(findings, repeated_box, "an earlier annotation has the same class and box").in(annotation.field).line =
        annotation.line;
  }
}

std::string show_box(const std::vector<double>& box) {
  return fmt::format("[{:g}, {:g}, {:g}, {:g}]", box[0], box[1], box[2], box[3]);
}

void check_box(const Context& context, const Sample& sample, const Annotation& annotation, Findings& findings) {
  const std::vector<double>& box = annotation.box;
  for (const double number : box) {
    if (!std::isfinite(number) && !check_finite(number, "a number of the box " + show_box(box), findings)) return;
  }
  const BoxSpread& spread = context.survey.boxes;
  if (spread.misread) return;

  const Corners corners = corners_of(box, spread.format);
  const bool pixels = is_in_pixels(spread.format);
  const auto [lowest, highest] = std::ranges::minmax(box);
  if (!pixels && highest > 2) {
    report(findings, box_units, "the box {} is out of the range 0 to 1, and looks like pixels", show_box(box));
  } else if (!pixels && (highest > 1.01 || lowest < -0.01)) {
    report(findings, box_units, "the box {} is out of the range 0 to 1", show_box(box))
        .advise("Correct or clip the box.");
    clip_box(context, sample, annotation, findings.back());
  } else if (!corners.has_area()) {
    Finding& finding =
        report(findings, empty_box, "the box {} has no area, read as {}", show_box(box), name(spread.format));
    for (const Span part : annotation.parts) finding.repair(part, "", Edit::Kind::removal);
  } else if (pixels && looks_normalised(box)) {
    report(findings, box_units, "the box {} looks normalised, and the others are in pixels", show_box(box));
  } else if (!is_inside(corners, spread.format, sample.picture())) {
    const std::string size =
        pixels ? fmt::format("{}x{} ", sample.picture()->facts.width, sample.picture()->facts.height) : "";
    report(findings, box_outside, "the box {} reaches outside the {}picture, read as {}", show_box(box), size,
           name(spread.format));
    clip_box(context, sample, annotation, findings.back());
  }
}

}  // namespace

void check_annotations(const Context& context, const Sample& sample, Findings& findings) {
  check_repeats(sample, findings);
  for (const Annotation& annotation : sample.annotations) {
    const std::size_t first = findings.size();
    if (!annotation.category.is(Value::Kind::absent)) {
      check_class(context, context.survey.categories, annotation.category, "the class", findings);
    }
    if (check_polygons(context, sample, annotation, findings) && !annotation.box.empty())
      check_box(context, sample, annotation, findings);
    check_keypoints(context, sample, annotation, findings);
    place_findings(findings, first, annotation.field, annotation.line);
  }
}

void check_all_annotations(const Context& context, Findings& findings) {
  check_class_spread(context, context.survey.categories, "object classes", findings);
  const BoxSpread& spread = context.survey.boxes;
  if (!spread.misread) return;
  const auto sound = [&](BoxFormat format) { return grouped(spread.sound[static_cast<std::size_t>(format)]); };
  report(findings, box_format, "of {}, {} lie in their picture when read as {}, and {} when read as {} ({})",
         counted(spread.boxes, "box"), sound(spread.format), name(spread.format), sound(spread.likeliest),
         name(spread.likeliest), is_in_pixels(spread.likeliest) ? "in pixels" : "normalised");
}

}  // namespace datavet
