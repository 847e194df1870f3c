#include "pipeline/check.hpp"

#include "output/out_folder.hpp"
#include "output/records.hpp"
#include "pipeline/batches.hpp"
#include "util/interrupt.hpp"
#include "util/machine.hpp"
#include "util/path.hpp"
#include "util/stopwatch.hpp"

namespace datavet {

Summary check_dataset(const std::string& path, Settings settings, const ProgressListener& progress) {
  Stopwatch whole;
  Stopwatch step;
  if (settings.jobs == 0) settings.jobs = usable_cores();
  if (settings.max_memory == 0) settings.max_memory = usable_memory() / 2;

  std::unique_ptr<Layout> layout;
  // Listing folders is mostly waiting.
  with_threads(4 * settings.jobs, [&] { layout = open_dataset(path, settings); });
  if (!settings.ignore_index_declared && layout->dataset.usual_ignore_index) {
    settings.ignore_index_declared = true;
    settings.ignore_index = layout->dataset.usual_ignore_index;
  }
  OutFolder out(choose_out_folder(settings.out, layout->dataset.root));

  Spool spool(out.staging());
  const double listing = step.lap();
  Timings timings = observe(*layout, settings, spool, progress);
  timings.listing = listing;
  timings.observing = step.lap();
  const Survey surveyed = survey(spool, layout->dataset, settings, progress);
  timings.surveying = step.lap();
  Summary summary = judge_all(spool, *layout, settings, surveyed, out.staging(), progress);
  timings.judging = step.lap();

  summary.timings = timings;
  summary.skipped_rules = rules_left_out(layout->dataset.profile, settings);
  summary.out = out.path();
  summary.seconds = whole.lap();
  write_new_file(join_path(out.staging(), "summary.json"), summary_json(summary));
  throw_if_interrupted();
  out.commit();
  return summary;
}

}  // namespace datavet
