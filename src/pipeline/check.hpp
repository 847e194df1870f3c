#pragma once

#include <functional>
#include <string>

#include "layout/layout.hpp"
#include "model/timings.hpp"
#include "util/stopwatch.hpp"

namespace datavet {

/// Progress callback: the stage, the samples that it has finished, and the fraction of it that is done.
using Progress = std::function<void(std::string_view stage, std::uint64_t samples, double fraction)>;

/// A dataset that has been recognised, with the settings that hold for it. Its samples can be read once.
struct Check {
  /// Throws an Error if the path is no dataset that datavet can read.
  Check(const std::string& path, Settings given);

  /// The rules that go unchecked because images are not decoded. Only --fast leaves any out.
  [[nodiscard]] std::vector<std::string> skipped_rules() const;
  /// What the probe has to measure in each image.
  [[nodiscard]] image::Request image_request() const;

  Settings settings;
  std::unique_ptr<Layout> layout;
  Timings timings;
  /// Each stage takes a lap when it ends.
  Stopwatch watch;
};

}  // namespace datavet
