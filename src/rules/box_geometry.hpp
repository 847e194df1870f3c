#pragma once

#include <array>
#include <span>
#include <string_view>

#include "model/dataset.hpp"
#include "model/sample.hpp"

namespace datavet {

inline constexpr std::array box_formats{BoxFormat::xywh, BoxFormat::xyxy, BoxFormat::yolo, BoxFormat::xyxy_unit,
                                        BoxFormat::xywh_unit};

/// As --box-format spells it.
std::string_view name(BoxFormat format);
constexpr bool is_in_pixels(BoxFormat format) { return format == BoxFormat::xywh || format == BoxFormat::xyxy; }

/// In the units of the box that they came from.
struct Corners {
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;

  [[nodiscard]] bool has_area() const { return right > left && bottom > top; }
};

Corners corners_of(std::span<const double> box, BoxFormat format);

std::array<double, 4> box_of(const Corners& corners, BoxFormat format);

/// Whether the corners lie in the picture, give or take what rounding in a labelling tool comes to. A picture with
/// an EXIF rotation counts either way up, and one of unknown size as large enough.
bool is_inside(const Corners& corners, BoxFormat format, const ImageFile* picture);

/// Whether the numbers look like shares of the picture, not pixels.
bool looks_normalised(std::span<const double> box);

}  // namespace datavet
