#pragma once

#include "output/image_lists.hpp"
#include "output/out_folder.hpp"
#include "output/report/gallery.hpp"
#include "output/report/review.hpp"
#include "output/report/statistics.hpp"
#include "output/samples/sample_file.hpp"
#include "output/verdict_files.hpp"
#include "pipeline/check.hpp"
#include "pipeline/image_tools.hpp"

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
  const Duplicates& duplicates_;
  /// Text has been read from outside the dataset, so the report is made from an empty context.
  const bool withholds_;
  const Dataset no_dataset_;
  const Survey no_survey_;
  const Duplicates no_duplicates_;
  const Context nothing_;
  VerdictFiles verdicts_;
  SampleFile samples_;
  ImageLists lists_;
  std::unique_ptr<Sink> clean_;
  Statistics statistics_;
  Gallery gallery_;
  Review review_;
};

/// Fills in the bytes of each thumbnail, from the cache or by rendering it. A thumbnail that fails stays empty.
void make_thumbnails(const std::vector<Thumbnail*>& thumbnails, const Check& check, ImageTools& tools);

/// Makes the results unreadable for the users who cannot read the dataset.
void keep_as_private_as(const Check& check, OutFolder& out);

/// Writes summary.json, and replaces the results of the last run with those in the staging folder.
void publish_summary(Summary& summary, const Timings& timings, OutFolder& out);

}  // namespace datavet
