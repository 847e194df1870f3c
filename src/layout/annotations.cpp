#include "layout/annotations.hpp"

#include <algorithm>

namespace datavet {
namespace {

const Rule malformed_annotation{{
    .id = "malformed-annotation",
    .topic = Topic::boxes,
    .severity = Severity::error,
    .finds = "An annotation that cannot be read, such as a box that is not four numbers or that has no class.",
    .effect = "{loader} crashes or drops the image. Removing only the annotation would train the object as background.",
    .cure = "Correct the annotation.",
}};

}  // namespace

Finding& report_malformed_annotation(Sample& sample, std::string_view what) {
  return report(sample.findings, malformed_annotation, "{}", what);
}

void read_box(const Value& box, Annotation& annotation, Sample& sample) {
  if (box.is(Value::Kind::list) && box.items.size() == 4 && std::ranges::all_of(box.items, &Value::is_number)) {
    for (const Value& number : box.items) annotation.box.push_back(number.number);
    annotation.box_span = box.span;
    return;
  }
  Finding& finding = report_malformed_annotation(sample, fmt::format("the box is {}, not four numbers", show(box)));
  finding.in(annotation.field).line = annotation.line;
}

}  // namespace datavet
