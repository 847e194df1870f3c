#pragma once

#include "output/image_lists.hpp"
#include "output/out_folder.hpp"
#include "output/verdict_files.hpp"
#include "pipeline/check.hpp"
#include "pipeline/image_tools.hpp"
#include "report/gallery.hpp"
#include "report/review.hpp"
#include "report/statistics.hpp"

namespace datavet {

/// The sinks that write the result files of a check.
class Results {
 public:
  Results(Check& check, const Context& context, const Guesses& guesses, OutFolder& out);

  [[nodiscard]] std::vector<Sink*> sinks();

  /// Writes the files that need all the verdicts, and puts the folder in place.
  void publish(Summary& summary, ImageTools& tools);

 private:
  Check& check_;
  OutFolder& out_;
  VerdictFiles verdicts_;
  ImageLists lists_;
  std::unique_ptr<Sink> clean_;
  Statistics statistics_;
  Gallery gallery_;
  Review review_;
};

/// Writes summary.json, and replaces the results of the last run with those in the staging folder.
void publish_summary(Summary& summary, const Timings& timings, OutFolder& out);

}  // namespace datavet
