#include "pipeline/check.hpp"

#include "ci/gate.hpp"
#include "ci/lfs.hpp"
#include "cli/command.hpp"
#include "doctor/diagnosis.hpp"
#include "doctor/gather/gather.hpp"
#include "output/progress_bar.hpp"
#include "output/terminal.hpp"
#include "shard/result.hpp"
#include "shard/share.hpp"
#include "smoke/smoke.hpp"
#include "util/fail.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet::cli {
namespace {

Check open_check(const std::string& path, const Settings& settings) {
  try {
    return {path, settings};
  } catch (const Error&) {
    ci::refuse_pointed_index(path);
    throw;
  }
}

ExitStatus run_shard(const Arguments& arguments, const std::string& path, const Settings& settings) {
  if (settings.update_baseline) fail("--update-baseline needs every finding, so give it to merge");
  const Share share = shard::parse_share(arguments.value("shard"));
  Check check = open_check(path, settings);
  check.layout->share = share;
  // The tasks of a job have one command line, and so one --out.
  const bool is_shared = arguments.value("shard").starts_with("auto") ||
                         std::ranges::count(arguments.assignments, "out", &Assignment::name) == 0;
  const std::string folder = choose_out_folder(settings.out, check.layout->dataset.root);
  OutFolder out(is_shared ? join_path(folder, fmt::format("shard-{}", share.index)) : folder);
  std::optional<ProgressBar> bar(std::in_place);
  const shard::Written written = shard::write_result(check, path, all_assignments(arguments, path), out,
                                                     std::bind_front(&ProgressBar::show, &*bar));
  bar.reset();
  remark_on_cache(written.timings);
  print(settings.format == "json"
            ? written.json
            : fmt::format("Shard {}/{}: {} read into {}. `datavet merge` gives the verdict.\n", share.index,
                          share.count, counted(written.samples, "sample"), printable(display_path(out.path()))));
  return passed;
}

ExitStatus run(const Arguments& arguments) {
  const std::string& path = arguments.operands.front();
  const Settings settings = settings_for_checking(arguments, path);
  if (arguments.has("shard")) return run_shard(arguments, path, settings);
  return present(check_dataset(path, settings), settings);
}

}  // namespace

Summary check_dataset(const std::string& path, const Settings& settings, const std::function<void(Check&)>& prepare) {
  Check check = open_check(path, settings);
  // Before the samples are read, which may take long.
  if (settings.smoke.wanted) smoke::find_trainer();
  std::optional<doctor::Snapshot> machine;
  if (settings.doctor.wanted) machine = doctor::gather({settings.doctor.python, settings.timeout_seconds});
  ProgressBar bar;
  const ProgressListener progress = std::bind_front(&ProgressBar::show, &bar);
  if (prepare) prepare(check);
  ci::Gate gate(*check.layout, check.settings);
  check.examine_further = [&](const Spool& spool, const Context& context) {
    Extras extras;
    if (machine) {
      auto [findings, section] = doctor::diagnose(*machine, settings.doctor, context.dataset.profile);
      extras = {.of_dataset = std::move(findings), .sections = {std::move(section)}};
    }
    if (settings.smoke.wanted) {
      const std::vector all(context.survey.samples, true);
      smoke::run_smoke_test(path, context, settings.smoke.alone ? all : kept_samples(spool, context, all), progress,
                            extras);
    }
    gate.attach(spool, extras);
    return extras;
  };
  const std::string folder = choose_out_folder(settings.out, check.layout->dataset.root);
  // A smoke test alone must not take the place of a check's lists.
  OutFolder out(settings.smoke.alone && settings.out.empty() ? folder + "/smoke" : folder);
  return check.publish(out, progress);
}

Command check_command() {
  return {.name = "check",
          .summary = "Validate a dataset. Never writes inside it",
          .operand = "PATH",
          .operand_help = "A folder, a manifest (.jsonl, .csv, data.yaml, COCO .json) or a tar shard",
          .flags = {{"shard", "I/N|auto", "Read only this share of the samples, counting from 0, for merge to judge"},
                    update_baseline_flag,
                    model_flag,
                    python_flag},
          .takes_settings = true,
          .run = run};
}

}  // namespace datavet::cli
