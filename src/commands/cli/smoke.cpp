#include "training/smoke/smoke.hpp"
#include "base/path.hpp"
#include "commands/cli/command.hpp"
#include "commands/cli/run.hpp"
#include "layout/coverage.hpp"
#include "layout/listing/dataset_path.hpp"
#include "pipeline/results.hpp"
#include "pipeline/stages.hpp"

namespace datavet::cli {
namespace {

/// Trains on the dataset as it is. No rule runs, so a sample is quarantined only if it breaks a training step.
Summary smoke_test(const std::string& path, const Settings& settings) {
  // The results go to a subfolder, so that they do not replace those of a check.
  Run run(source_for(path), path, settings, "smoke");
  LayoutCheck& check = run.check;
  const Dataset& dataset = check.dataset;
  const std::string& folder = run.out.staging();

  // The test opens the images itself, and perhaps only a few of them.
  const SampleStore samples = read_records(check, folder, run.progress);
  const std::vector<bool> all(samples.size(), true);
  const Survey survey = survey_some(check, samples, all, run.progress);
  check.timings.surveying = check.watch.lap();

  if (!settings.smoke.record.empty()) check.outside->refuse_text("the recording");

  FurtherFindings found;
  run.ask_doctor(found);
  const Context context{dataset, check.settings, survey};
  const std::uint64_t tried =
      smoke::run_smoke_test(*check.layout, context, smoke::Input::as_on_disk, all, run.progress, found);
  check.timings.testing += check.watch.lap();

  // A comparison needs the content of every image, which the test has not read.
  std::optional<LayoutCheck> whole;
  const auto read_now = [&] { return diff::checked_version(whole.emplace(run.path, settings), folder, run.progress); };
  run.gate.compare(run.path, read_now, run.out, run.progress, found.of_dataset);
  VerdictFiles verdicts(folder, dataset.profile);
  ImageLists lists(folder);
  Delivery delivery(check, run.gate, {&verdicts, &lists});
  delivery.add_for_dataset(found.of_dataset);
  samples.for_each(check.settings.jobs, [&](const Sample& sample) {
    Findings findings;
    found.append_to(findings, sample);
    delivery.add(sample, judge_findings(dataset.profile, sample, std::move(findings)));
  });

  const auto is_used = [&](std::string_view file) { return survey.files.is_used(file); };
  delivery.summary.coverage =
      coverage_of(survey, find_unread_files(*check.tree, dataset, check.settings, {}, is_used).paths);
  delivery.summary.sections = found.sections;
  delivery.summary.has_clean = false;
  if (tried < samples.size()) delivery.summary.tried = tried;
  Summary summary = delivery.finish();
  publish_summary(summary, check.timings, run.out);
  return summary;
}

ExitStatus run_smoke(const Arguments& arguments) {
  const std::string path = dataset_path(arguments.operands.front());
  GivenSettings given = gather_settings(settings_request(arguments, path));
  given.assignments.insert(given.assignments.end(),
                           {{"fast", {"false"}}, {"semantic", {"false"}}, {"smoke", {"true"}}});
  return check_and_present(arguments, given, path, [&](Settings settings) {
    if (arguments.has("record")) settings.smoke.record = absolute_path(arguments.value("record"));
    return smoke_test(path, settings);
  });
}

}  // namespace

Command smoke_command() {
  return {.name = "smoke",
          .summary = "Train on a dataset as it is, through libtorch, and name the samples that break the step",
          .operand = "PATH",
          .operand_help = "A dataset, as for check",
          .flags = {model_flag,
                    python_flag,
                    {"record", "FILE",
                     "Also write the batches to a new file, which datavet-trainer can replay on another machine"}},
          .takes_settings = true,
          .common = {"num-classes", "device", "precision", "limit", "model", "python"},
          .idle_options = {option_groups::semantic, "repair", "fast", "min-side", "max-side", "min-aspect",
                           "max-aspect", "max-tokens", "group-by"},
          .run = run_smoke};
}

}  // namespace datavet::cli
