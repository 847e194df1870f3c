#pragma once

#include <string>

#include "output/out_folder.hpp"
#include "pipeline/passes.hpp"

namespace datavet {

/// A dataset that has been recognised, with the settings that hold for it. It can be run or published once.
class Check {
 public:
  Check(const std::string& path, Settings given);

  /// Runs the three passes, and writes all the results but the summary and the report into `folder`.
  Summary run(const std::string& folder, const ProgressListener& progress, const VerdictListener& listener = {});

  /// The same with both of them, into a folder of results, which it then puts in place.
  Summary publish(OutFolder& out, const ProgressListener& progress);

  /// If set, it fills the spool in place of the first pass.
  std::function<Timings(Spool&)> observed_elsewhere;
  /// Runs between the survey and the judging.
  std::function<Extras(const Spool&, const Context&)> examine_further;
  Settings settings;
  std::unique_ptr<Layout> layout;

 private:
  using Judge = std::function<Summary(const VerdictListener&)>;
  /// Has the samples judged, when all else is known.
  using Conclusion = std::function<Summary(const Context&, ImageTools&, const Judge&)>;

  Summary run_passes(const std::string& folder, const ProgressListener& progress, const Conclusion& conclude);

  double listing_seconds_ = 0;
};

}  // namespace datavet
