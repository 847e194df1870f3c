#include "base/fail.hpp"
#include "base/parse/json.hpp"
#include "base/path.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "commands/cli/command.hpp"
#include "model/settings/profile.hpp"
#include "output/out_folder.hpp"
#include "output/records.hpp"
#include "training/doctor/diagnosis.hpp"
#include "training/doctor/gather/gather.hpp"
#include "training/doctor/recorded.hpp"

namespace datavet::cli {
namespace {

doctor::Snapshot read_snapshot(const std::string& path) {
  const ParsedJson json = parse_json(read_file(path, max_record_bytes));
  try {
    if (!json.error.empty()) fail("{}", json.error);
    return doctor::from_json(json.value);
  } catch (const Error& error) {
    fail("{}: {}", path, error.what());
  }
}

double watch_seconds(const Arguments& arguments) {
  if (!arguments.has("watch")) return 0;
  const double seconds = parse_real(arguments.value("watch")).value_or(0);
  if (!(seconds > 0 && seconds <= 3600))
    fail("--watch: {} is not from 1 to 3,600 seconds", quote(arguments.value("watch")));
  return seconds;
}

void write_results(const std::string& folder, const Findings& findings, Summary& summary) {
  OutFolder out(folder);
  summary.out = folder;
  std::string lines;
  for (const Finding& finding : findings) lines += finding_line(finding, summary.dataset.profile);
  write_new_file(join_path(out.staging(), "findings.jsonl"), lines);
  write_new_file(join_path(out.staging(), "summary.json"), summary_json(summary));
  out.commit();
}

ExitStatus run_doctor(const Arguments& arguments) {
  Stopwatch watch;
  const Settings settings = settings_for_checking(arguments, gather_settings(settings_request(arguments, ".")));
  const Profile profile = load_profile(settings, "plain");
  const doctor::Snapshot machine =
      arguments.has("snapshot") ? read_snapshot(arguments.value("snapshot"))
                                : doctor::gather({settings.python, settings.timeout_seconds, watch_seconds(arguments)});
  if (arguments.has("record")) write_new_file(arguments.value("record"), doctor::to_json(machine));
  const doctor::Diagnosis diagnosis = doctor::diagnose(machine, settings.doctor, profile);
  Summary summary = doctor::summarise(diagnosis, settings, profile);
  summary.seconds = watch.lap();
  // Write results only if --out is a flag. The folder in datavet.yaml holds the results of a check, which must stay.
  if (std::ranges::count(arguments.assignments, "out", &Assignment::name) > 0)
    write_results(settings.out, diagnosis.findings, summary);
  return present(summary, settings);
}

}  // namespace

Command doctor_command() {
  return {.name = "doctor",
          .summary = "Say why training would fail on this machine, or not use its GPU. Changes nothing",
          .flags = {python_flag,
                    {"watch", "SECONDS", "Watch a running job, and say whether its GPU is idle"},
                    {"record", "FILE", "Also write a snapshot of the machine to a new file"},
                    {"snapshot", "FILE", "Judge a snapshot from --record instead of this machine"}},
          .takes_settings = true,
          .shown_options = {"require-gpu", "min-free-memory", "loader-workers", "rules", "set", "out", "format",
                            "verbose", "quiet", "fail-on", "exit-zero", "timeout"},
          .idle_options = {option_groups::reading, option_groups::training, option_groups::judging,
                           option_groups::semantic, option_groups::smoke, option_groups::gate, "fast"},
          .run = run_doctor};
}

}  // namespace datavet::cli
