#include "base/fail.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "commands/cli/command.hpp"
#include "commands/cli/run.hpp"
#include "layout/listing/dataset_path.hpp"
#include "output/terminal.hpp"

#include "pipeline/results.hpp"
#include "pipeline/shard/listing.hpp"
#include "pipeline/shard/share.hpp"
#include "pipeline/shard/writer.hpp"
#include "pipeline/stages.hpp"
#include "training/semantic/semantic.hpp"

namespace datavet::cli {
namespace {

/// Runs every stage, from reading the dataset to writing the results.
Summary check_dataset(const std::string& path, const Settings& settings) {
  // List the files, and recognise the layout.
  Run run(source_for(path), path, settings);
  LayoutCheck& check = run.check;
  const std::string& folder = run.out.staging();
  ImageTools& tools = check.tools();

  // Read each part into samples, measure their images in worker processes, and store the samples on disk.
  const SampleStore samples = observe(check, Share{}, tools, folder, run.progress);

  // Analyse the samples, judge them, and write the results.
  return run.finish(samples, tools);
}

/// Observes a share of the samples, and leaves the other stages to `merge`.
ExitStatus check_shard(const Arguments& arguments, const std::string& path, const GivenSettings& given) {
  const Settings settings = settings_for_checking(arguments, given);
  refuse_lone_flags(arguments, settings);
  if (settings.update_baseline) fail("--update-baseline needs every finding, so give it to merge");
  const Share share = shard::parse_share(arguments.value("shard"));
  LayoutCheck check = arguments.has("listing")
                          ? LayoutCheck(shard::listed_source(path, arguments.value("listing")), path, settings)
                          : open_check(source_for(path), path, settings);
  if (settings.semantic.wanted) semantic::require_model(settings);
  // All the tasks of a job array get the same --out, so each writes to its own subfolder.
  const bool is_shared = arguments.value("shard").starts_with("auto") ||
                         std::ranges::count(arguments.assignments, "out", &Assignment::name) == 0;
  const std::string folder = choose_out_folder(settings.out, check.dataset.root);
  OutFolder out(is_shared ? out_subfolder(folder, fmt::format("shard-{}", share.index)) : folder);
  keep_as_private_as(check, out);
  check.outside->refuse_text("the shard");

  shard::Writer writer(check, share, path, given.assignments, out);
  ImageTools& tools = check.tools();
  std::optional<ProgressBar> bar(std::in_place);
  const Progress progress = std::bind_front(&ProgressBar::show, &*bar);
  const SampleStore samples = observe(check, share, tools, out.staging(), progress);
  if (check.layout->completes_from_files)
    samples.for_each(check.settings.jobs, [&](const Sample& sample) { check.outside->add(sample); });
  check.outside->refuse_text("the shard");
  if (settings.semantic.wanted) semantic::embed_share(check, samples, share, tools, out.staging(), progress);
  const std::string json = writer.publish(samples);
  bar.reset();

  remark_on_cache(tools.cache.trouble());
  if (settings.format == "json") {
    print(json);
  } else {
    print(fmt::format("Shard {}/{}: {} read into {}. `datavet merge` gives the verdict.\n", share.index, share.count,
                      counted(samples.size(), "sample"), printable(display_path(out.path()))));
  }
  return passed;
}

ExitStatus run_check(const Arguments& arguments) {
  const std::string path = dataset_path(arguments.operands.front());
  const GivenSettings given = gather_settings(settings_request(arguments, path));
  if (arguments.has("shard")) return check_shard(arguments, path, given);
  if (arguments.has("listing"))
    fail("--listing goes with --shard, since only the merge can tell that it is up to date");
  return check_and_present(arguments, given, path,
                           [&](const Settings& settings) { return check_dataset(path, settings); });
}

}  // namespace

Command check_command() {
  return {
      .name = "check",
      .summary = "Validate a dataset. Never writes inside it",
      .operand = "PATH",
      .operand_help = "A folder, a zip file, s3://BUCKET/PREFIX, a file of labels, or a tar, Parquet or Arrow shard",
      .flags = {{"shard", "I/N|auto", "Read only share I of N, counting from 0; merge then gives the verdict"},
                {"listing", "FILE", "With --shard: take the names of the files from `datavet list`"},
                update_baseline_flag,
                model_flag,
                python_flag},
      .takes_settings = true,
      .common = {"num-classes", "classes", "rules", "fast", "out", "format"},
      .idle_options = {"repair"},
      .run = run_check};
}

}  // namespace datavet::cli
