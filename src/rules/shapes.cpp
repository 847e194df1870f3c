#include <cmath>

#include "rules/checks.hpp"
#include "util/text.hpp"

// Polygons and keypoints.
namespace datavet {
namespace {

const Rule odd_polygon{{
    .id = "odd-polygon",
    .topic = Topic::boxes,
    .severity = Severity::warning,
    .finds = "A polygon with an odd count of numbers, with fewer than three points, or that leaves the picture.",
    .effect = "Its mask is silently empty, cut or misshapen.",
    .cure = "Correct the polygon.",
}};

const Rule keypoint_outside{{
    .id = "keypoint-outside-image",
    .topic = Topic::boxes,
    .severity = Severity::warning,
    .finds = "A keypoint outside the picture: a labelled one, or in YOLO any.",
    .effect = "Ultralytics drops the image; other trainers silently aim at a point that they cannot reach.",
    .cure = "Write a point that is not in the picture as 0 0 0.",
}};

const Rule keypoint_visibility{{
    .id = "keypoint-visibility",
    .topic = Topic::boxes,
    .severity = Severity::error,
    .finds = "A keypoint whose visibility is outside 0 to 2.",
    .effect = "It is silently taken as visible, and usually means that the columns are shifted.",
    .cure = "Write 0 for not labelled, 1 for hidden and 2 for visible.",
}};

}  // namespace

bool check_polygons(const Context& context, const Sample& sample, const Annotation& annotation, Findings& findings) {
  const BoxFormat format = context.survey.boxes.format;
  for (const Polygon& polygon : annotation.polygons) {
    if (!check_finite(polygon.first_non_finite, "a number of the polygon", findings)) return false;
    if (polygon.numbers < 6 || polygon.numbers % 2 != 0) {
      report(findings, odd_polygon, "a polygon has {}", counted(polygon.numbers, "number"));
    } else if (is_in_pixels(format) &&
               !is_inside({polygon.left, polygon.top, polygon.right, polygon.bottom}, format, sample.picture())) {
      // Where the box is made from the polygon, the rules for boxes say this.
      report(findings, odd_polygon, "a polygon reaches outside the picture");
    }
  }
  return true;
}

void check_keypoints(const Context& context, const Sample& sample, const Annotation& annotation, Findings& findings) {
  const BoxFormat format = context.survey.boxes.format;
  for (const Keypoint& point : annotation.keypoints) {
    const std::size_t number = &point - annotation.keypoints.data();
    if (!check_finite(point.x + point.y + point.visibility, "a number of the keypoints", findings)) return;
    if (point.visibility < 0 || point.visibility > 2) {
      report(findings, keypoint_visibility, "keypoint {} has the visibility {:g}", number, point.visibility);
      return;
    }
    const bool is_outside =
        is_in_pixels(format)
            ? point.visibility > 0 && !is_inside({point.x, point.y, point.x, point.y}, format, sample.picture())
            : std::min(point.x, point.y) < -0.01 || std::max(point.x, point.y) > 1.01;
    if (is_outside) {
      report(findings, keypoint_outside, "keypoint {} is at ({:g}, {:g}), out of the picture's range", number, point.x,
             point.y);
      return;
    }
  }
}

}  // namespace datavet
