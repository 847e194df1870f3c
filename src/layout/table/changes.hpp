#pragma once

#include "model/sample.hpp"
#include "table/table.hpp"

namespace datavet::table {

/// Notes what a verdict does to its row, if anything. `repaired_images` is the folder in which a fix leaves the new
/// bytes of embedded images.
void note_change(const Sample& sample, const Verdict& verdict, const std::string& repaired_images, Changes& changes);

}  // namespace datavet::table
