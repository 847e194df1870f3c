#pragma once

#include "output/out_folder.hpp"
#include "pipeline/diff/comparison.hpp"
#include "pipeline/diff/version.hpp"

namespace datavet::diff {

/// Some changed samples of each kind, before and after, as the JSON that page/changes.js shows. It has under 1 MB.
/// The results in `out` become as private as the images.
std::string pictures_json(const Comparison& comparison, const Version& before, const Version& after, OutFolder& out);

}  // namespace datavet::diff
