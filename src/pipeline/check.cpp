#include "pipeline/check.hpp"

#include "duplicates/finder.hpp"
#include "output/records.hpp"
#include "pipeline/batches.hpp"
#include "pipeline/thumbnails.hpp"
#include "report/html.hpp"
#include "util/interrupt.hpp"
#include "util/machine.hpp"
#include "util/path.hpp"
#include "util/stopwatch.hpp"

namespace datavet {
namespace {

std::vector<bool> copies_among(const Duplicates& duplicates, std::uint64_t samples) {
  std::vector<bool> is_copy(samples);
  for (const DuplicateGroup& group : duplicates.groups) {
    for (const Copy& copy : group.copies) is_copy[copy.sample] = true;
  }
  return is_copy;
}

void write_groups(const Duplicates& duplicates, const std::string& folder) {
  BufferedFile file(File::create(join_path(folder, "duplicates.jsonl")));
  for (const DuplicateGroup& group : duplicates.groups) file.write(group_line(group));
  file.close();
}

}  // namespace

Check::Check(const std::string& path, Settings given) : settings(std::move(given)) {
  Stopwatch watch;
  if (settings.jobs == 0) settings.jobs = usable_cores();
  // Each job has a worker and its buffers open, and a quarter of the descriptors is for the images that are being read.
  const std::uint64_t for_jobs = std::max<std::uint64_t>(raise_open_file_limit() / 4 * 3, 24) - 16;
  settings.jobs = std::min<std::uint64_t>(settings.jobs, for_jobs / 7);
  if (settings.max_memory == 0) settings.max_memory = usable_memory() / 2;
  // Listing folders is mostly waiting.
  with_threads(4 * settings.jobs, [&] { layout = open_dataset(path, settings); });
  if (!settings.ignore_index_declared && layout->dataset.usual_ignore_index) {
    settings.ignore_index_declared = true;
    settings.ignore_index = layout->dataset.usual_ignore_index;
  }
  listing_seconds_ = watch.lap();
}

Summary Check::run_passes(const std::string& folder, const ProgressListener& progress, const Conclusion& conclude) {
  Stopwatch watch;
  const Dataset& dataset = layout->dataset;
  ImageTools tools(dataset.root, settings);
  Spool spool(folder);
  Timings timings = observed_elsewhere ? observed_elsewhere(spool) : observe(*layout, settings, tools, spool, progress);
  timings.listing = listing_seconds_;
  timings.observing = watch.lap();

  DuplicateFinder finder(folder, dataset.classes);
  const Survey surveyed = survey(spool, dataset, settings, progress, [&](const Sample& sample) {
    finder.add(sample);
    return true;
  });
  timings.surveying = watch.lap();
  progress("Comparing", surveyed.samples, 0);
  Duplicates duplicates = finder.finish();
  if (!duplicates.groups.empty())
    choose_keepers(duplicates,
                   kept_samples(spool, {dataset, settings, surveyed}, copies_among(duplicates, surveyed.samples)));
  if (!settings.smoke.alone) write_groups(duplicates, folder);
  timings.comparing = watch.lap();

  const Context context{dataset, settings, surveyed, &duplicates};
  const Extras extras = examine_further ? examine_further(spool, context) : Extras();
  const double further_seconds = watch.lap();
  Summary summary = conclude(context, tools, [&](const VerdictListener& listener) {
    Summary judged = judge_all(spool, *layout, context, extras, folder, progress, listener);
    judged.skipped_rules = rules_left_out(dataset.profile, settings);
    timings.judging = watch.lap();
    judged.seconds =
        timings.listing + timings.observing + timings.surveying + timings.comparing + further_seconds + timings.judging;
    return judged;
  });
  tools.cache.flush();
  timings.cache_trouble = tools.cache.trouble();
  timings.reporting = watch.lap();
  summary.seconds += timings.reporting;
  summary.timings = timings;
  return summary;
}

Summary Check::run(const std::string& folder, const ProgressListener& progress, const VerdictListener& listener) {
  return run_passes(folder, progress, [&](const Context&, ImageTools&, const Judge& judge) { return judge(listener); });
}

Summary Check::publish(OutFolder& out, const ProgressListener& progress) {
  const auto judge_and_report = [&](const Context& context, ImageTools& tools, const Judge& judge) {
    if (settings.smoke.alone) return judge({});
    Statistics statistics(context);
    Gallery gallery(context);
    Summary summary = judge({.of_sample = std::bind_front(&Statistics::add, &statistics),
                             .of_reported = std::bind_front(&Gallery::add, &gallery)});
    summary.sections.push_back({"statistics", statistics.json()});
    gallery.choose(summary);
    make_thumbnails(gallery.thumbnails, *layout, settings.jobs, tools);
    write_new_file(join_path(out.staging(), "report.html"), html_report(summary, statistics, gallery));
    return summary;
  };
  Summary summary = run_passes(out.staging(), progress, judge_and_report);
  summary.out = out.path();
  write_new_file(join_path(out.staging(), "summary.json"), summary_json(summary));
  throw_if_interrupted();
  out.commit();
  return summary;
}

}  // namespace datavet
