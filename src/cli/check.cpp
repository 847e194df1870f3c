#include "pipeline/check.hpp"

#include <unistd.h>

#include "cli/command.hpp"
#include "doctor/diagnosis.hpp"
#include "doctor/gather/gather.hpp"
#include "output/progress_bar.hpp"
#include "output/records.hpp"
#include "output/text_report.hpp"
#include "output/timings_report.hpp"
#include "smoke/smoke.hpp"

namespace datavet::cli {
namespace {

ExitStatus run(const Arguments& arguments) {
  const std::string& path = arguments.operands.front();
  const Settings settings = settings_for_checking(arguments, path);
  return present(check_dataset(path, settings), settings);
}

}  // namespace

Summary check_dataset(const std::string& path, const Settings& settings) {
  // Before the check, which may take long.
  if (settings.smoke.wanted) smoke::find_trainer();
  std::optional<doctor::Snapshot> machine;
  if (settings.doctor.wanted) machine = doctor::gather({settings.doctor.python, settings.timeout_seconds});
  ProgressBar bar;
  const ProgressListener progress = std::bind_front(&ProgressBar::show, &bar);
  Check check(path, settings);
  check.examine_further = [&](const Spool& spool, const Context& context) {
    Extras extras;
    if (machine) {
      auto [findings, section] = doctor::diagnose(*machine, settings.doctor, context.dataset.profile);
      extras = {.of_dataset = std::move(findings), .sections = {std::move(section)}};
    }
    if (settings.smoke.wanted) {
      smoke::run_smoke_test(
          path, context,
          settings.smoke.alone ? std::vector(context.survey.samples, true) : kept_samples(spool, context), progress,
          extras);
    }
    return extras;
  };
  const std::string folder = choose_out_folder(settings.out, check.layout->dataset.root);
  // A smoke test alone must not take the place of a check's lists.
  OutFolder out(settings.smoke.alone && settings.out.empty() ? folder + "/smoke" : folder);
  return check.publish(out, progress);
}

ExitStatus present(const Summary& summary, const Settings& settings) {
  if (!summary.timings.cache_trouble.empty()) remark("going on without the cache: " + summary.timings.cache_trouble);
  if (settings.timings) std::fputs(timings_report(summary).c_str(), stderr);
  print(settings.format == "json" ? summary_json(summary) : text_report(summary, Terminal::of(STDOUT_FILENO)));
  return summary.passed || settings.exit_zero ? passed : failed;
}

Command check_command() {
  return {.name = "check",
          .summary = "Validate a dataset. Never writes inside it",
          .operand = "PATH",
          .operand_help = "A folder, a manifest (.jsonl, .csv, data.yaml, COCO .json) or a tar shard",
          .flags = {model_flag, python_flag},
          .takes_settings = true,
          .run = run};
}

}  // namespace datavet::cli
