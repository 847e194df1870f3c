#pragma once

#include "layout/coco/coco_file.hpp"

namespace datavet::coco {

/// Reads an image's record and those of its annotations into the sample. `renumber_zero` repairs the annotation id 0.
void read_sample(const FileTree& tree, const CocoFile& file, std::size_t image, bool renumber_zero, Sample& sample);

}  // namespace datavet::coco
