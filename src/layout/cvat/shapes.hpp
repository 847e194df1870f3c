#pragma once

#include "model/sample.hpp"
#include "parse/xml.hpp"

namespace datavet::cvat {

/// Adds the shapes and tags of an <image> to the sample, whose record is that element and starts on `sample.line`.
void read_shapes(const XmlElement& image, Sample& sample);

}  // namespace datavet::cvat
