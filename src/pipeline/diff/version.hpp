#pragma once

#include <set>

#include "pipeline/diff/table.hpp"
#include "pipeline/judge.hpp"

namespace datavet::diff {

/// One side of a comparison.
struct Version {
  Table table;
  /// The `key_of` each finding that belongs to no sample. Stored results do not have these.
  std::set<std::uint64_t> findings_of_dataset;
  // These give the images. They are null for stored results.
  LayoutCheck* check = nullptr;
  std::shared_ptr<const SampleStore> samples;
};

std::uint64_t key_of(const Finding& finding);

/// The folder of results that a path names, itself or by one of its files. Nothing if it names none.
std::optional<std::string> results_at(const std::string& path);
Version stored_version(const std::string& folder);

// These two keep their temporary files in `folder`. They throw an Error if the dataset has text from outside.

/// A dataset whose samples have been observed and analysed. `samples` must outlive the result.
Version judged_version(LayoutCheck& check, const SampleStore& samples, Judge& judge, const std::string& folder,
                       const Progress& progress);
/// A dataset that has only been recognised.
Version checked_version(LayoutCheck& check, const std::string& folder, const Progress& progress);

}  // namespace datavet::diff
