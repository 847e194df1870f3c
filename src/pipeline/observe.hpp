#pragma once

#include "pipeline/check.hpp"
#include "pipeline/image_tools.hpp"
#include "pipeline/sample_store.hpp"

// The only stage that reads the samples from the dataset. The store's file is made in `folder`.
namespace datavet {

/// Reads the samples of a share, and probes their images.
SampleStore observe(Check& check, Share share, ImageTools& tools, const std::string& folder, const Progress& progress);

/// Reads every sample, and opens none of their images.
SampleStore read_records(Check& check, const std::string& folder, const Progress& progress);

}  // namespace datavet
