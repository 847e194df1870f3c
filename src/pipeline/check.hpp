#pragma once

#include <string>

#include "output/out_folder.hpp"
#include "pipeline/passes.hpp"
#include "util/stopwatch.hpp"

namespace datavet {

/// A dataset that has been recognised, with the settings that hold for it.
class Check {
 public:
  Check(const std::string& path, Settings given);

  /// Runs the three passes, and writes all the results but the summary into `folder`. Can be called once.
  Summary run(const std::string& folder, const ProgressListener& progress, const VerdictListener& listener = {});

  /// The same into a folder of results, which it then puts in place.
  Summary publish(OutFolder& out, const ProgressListener& progress);

  /// Runs between the survey and the judging.
  std::function<Extras(const Spool&, const Context&)> examine_further;
  Settings settings;
  std::unique_ptr<Layout> layout;

 private:
  double listing_seconds_ = 0;
};

}  // namespace datavet
