#include "rules/checks.hpp"

// Sound images that Ultralytics alone mishandles.
namespace datavet {
namespace {

const Rule refused_image{{
    .id = "yolo-image-format",
    .topic = Topic::yolo,
    .severity = Severity::off,
    .finds = "A GIF or PNM under another extension; a TIFF that is not 8-bit RGB, among pictures that are.",
    .effect = "Ultralytics drops the first, and crashes when it puts the second in a batch.",
    .cure = "Convert it to PNG or JPEG.",
}};

const Rule trailing_bytes{{
    .id = "yolo-trailing-bytes",
    .topic = Topic::yolo,
    .severity = Severity::off,
    .finds = "A sound JPEG that does not end with its end marker.",
    .effect = "Ultralytics compresses it again and overwrites the file, also through links.",
    .cure = "Train on a copy, such as `datavet fix --to` makes.",
}};

const Rule transposed{{
    .id = "yolo-transposed",
    .topic = Topic::yolo,
    .severity = Severity::off,
    .finds = "A picture with EXIF orientation 5 or 7.",
    .effect = "Ultralytics turns it but records its old size, so rectangular batches and validation misjudge it.",
    .cure = "Turn the pixels upright.",
}};

}  // namespace

bool is_odd_tiff(const image::Facts& facts) {
  return facts.format == image::Format::tiff && (facts.colour == image::Colour::grey || facts.alpha || facts.bits > 8);
}

void check_for_ultralytics(const Context& context, const image::Facts& facts, Findings& findings) {
  if (facts.format == image::Format::gif || facts.format == image::Format::pnm) {
    report(findings, refused_image, "the picture is a {}", name(facts.format));
  } else if (is_odd_tiff(facts) && 2 * context.survey.odd_tiffs < context.survey.samples) {
    report(findings, refused_image, "the picture is a TIFF that is grey, has alpha or has more than 8 bits");
  }
  if (facts.trailing_bytes > 0) report(findings, trailing_bytes, "the JPEG has trailing bytes after its end marker");
  if (facts.orientation == 5 || facts.orientation == 7)
    report(findings, transposed, "the picture has EXIF orientation {}", facts.orientation);
}

}  // namespace datavet
