#include "pipeline/check.hpp"

#include <unistd.h>

#include "cli/command.hpp"
#include "output/progress_bar.hpp"
#include "output/records.hpp"
#include "output/text_report.hpp"
#include "output/timings_report.hpp"

namespace datavet::cli {
namespace {

ExitStatus run(const Arguments& arguments) {
  const std::string& path = arguments.operands.front();
  Settings settings = make_settings(all_assignments(arguments, path));
  settings.repairs = {};  // datavet.yaml may name some for `fix`.
  const Summary summary = [&] {
    ProgressBar bar;
    return check_dataset(path, settings, std::bind_front(&ProgressBar::show, &bar));
  }();
  return present(summary, settings);
}

}  // namespace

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
          .takes_settings = true,
          .run = run};
}

}  // namespace datavet::cli
