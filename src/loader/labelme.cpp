#include "loader/labelme.hpp"

#include <algorithm>

#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet::labelme {
namespace {

const Rule labelme_image_format{{
    .id = "labelme-image-format",
    .topic = Topic::label_files,
    .severity = Severity::error,
    .finds = "An image of a LabelMe file without imageData that is CMYK or 16-bit grey, and is no TIFF.",
    .effect = "LabelMe fails with 'failed to read image'.",
    .cure = "Convert the image to 8-bit RGB.",
}};

}  // namespace

void check_sample(const Sample& sample, Findings& findings) {
  const ImageFile* picture = sample.picture();
  const bool has_image_data = std::ranges::count(sample.images, "imageData", &ImageFile::field) > 0;
  if (picture == nullptr || has_image_data || is_one_of(extension_of(picture->path), {"tif", "tiff"})) return;
  const image::Facts& facts = picture->facts;
  if (facts.colour == image::Colour::cmyk) {
    report(findings, labelme_image_format, "the image is CMYK");
  } else if (facts.bits > 8 && facts.colour == image::Colour::grey && !facts.alpha) {
    report(findings, labelme_image_format, "the image is {}-bit grey", facts.bits);
  }
}

}  // namespace datavet::labelme
