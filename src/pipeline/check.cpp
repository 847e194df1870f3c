#include "pipeline/check.hpp"

#include "output/records.hpp"
#include "pipeline/batches.hpp"
#include "util/interrupt.hpp"
#include "util/machine.hpp"
#include "util/path.hpp"

namespace datavet {

Check::Check(const std::string& path, Settings given) : settings(std::move(given)) {
  Stopwatch watch;
  if (settings.jobs == 0) settings.jobs = usable_cores();
  if (settings.max_memory == 0) settings.max_memory = usable_memory() / 2;
  // Listing folders is mostly waiting.
  with_threads(4 * settings.jobs, [&] { layout = open_dataset(path, settings); });
  if (!settings.ignore_index_declared && layout->dataset.usual_ignore_index) {
    settings.ignore_index_declared = true;
    settings.ignore_index = layout->dataset.usual_ignore_index;
  }
  listing_seconds_ = watch.lap();
}

Summary Check::run(const std::string& folder, const ProgressListener& progress, const VerdictListener& listener) {
  Stopwatch watch;
  Spool spool(folder);
  Timings timings = observe(*layout, settings, spool, progress);
  timings.listing = listing_seconds_;
  timings.observing = watch.lap();
  const Survey surveyed = survey(spool, layout->dataset, settings, progress);
  timings.surveying = watch.lap();
  const Context context{layout->dataset, settings, surveyed};
  const Extras extras = examine_further ? examine_further(spool, context) : Extras();
  const double further_seconds = watch.lap();
  Summary summary = judge_all(spool, *layout, context, extras, folder, progress, listener);
  timings.judging = watch.lap();

  summary.timings = timings;
  summary.seconds = timings.listing + timings.observing + timings.surveying + further_seconds + timings.judging;
  summary.skipped_rules = rules_left_out(layout->dataset.profile, settings);
  return summary;
}

Summary Check::publish(OutFolder& out, const ProgressListener& progress) {
  Summary summary = run(out.staging(), progress);
  summary.out = out.path();
  write_new_file(join_path(out.staging(), "summary.json"), summary_json(summary));
  throw_if_interrupted();
  out.commit();
  return summary;
}

}  // namespace datavet
