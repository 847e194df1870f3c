#include "commands/cli/run.hpp"

#include "base/path.hpp"
#include "datavet/error.hpp"
#include "pipeline/ci/lfs.hpp"
#include "pipeline/results.hpp"
#include "pipeline/stages.hpp"
#include "training/doctor/diagnosis.hpp"
#include "training/doctor/gather/gather.hpp"
#include "training/pytorch/helpers.hpp"
#include "training/semantic/semantic.hpp"
#include "training/smoke/smoke.hpp"

namespace datavet::cli {
namespace {

std::optional<doctor::Snapshot> look_at_machine(const Settings& settings) {
  // These throw if a helper or the model is absent.
  if (settings.semantic.wanted) semantic::require_model(settings);
  if (settings.smoke.wanted) pytorch::find_helper(pytorch::Helper::trainer, settings.python);
  if (!settings.doctor.wanted) return std::nullopt;
  return doctor::gather({settings.python, settings.timeout_seconds});
}

std::string out_folder_of(const LayoutCheck& check, std::string_view default_subfolder) {
  const std::string folder = choose_out_folder(check.settings.out, check.dataset.root);
  return check.settings.out.empty() && !default_subfolder.empty() ? out_subfolder(folder, default_subfolder) : folder;
}

}  // namespace

LayoutCheck open_check(const std::shared_ptr<const Source>& source, const std::string& path, const Settings& settings) {
  try {
    return {source, path, settings};
  } catch (const Error&) {
    ci::refuse_pointed_index(path);
    throw;
  }
}

Run::Run(const std::shared_ptr<const Source>& source, std::string dataset_path, const Settings& settings,
         std::string_view default_subfolder)
    : path(std::move(dataset_path)),
      check(open_check(source, path, settings)),
      machine(look_at_machine(settings)),
      gate(*check.layout, check.settings),
      out(out_folder_of(check, default_subfolder)) {
  keep_as_private_as(check, out);
  check.timings.testing = check.watch.lap();
}

void Run::ask_doctor(FurtherFindings& found) const {
  if (!machine) return;
  auto [findings, section] = doctor::diagnose(*machine, check.settings.doctor, check.dataset.profile);
  found.of_dataset.insert(found.of_dataset.end(), findings.begin(), findings.end());
  found.sections.push_back(std::move(section));
}

Summary Run::finish(const SampleStore& samples, ImageTools& tools, const std::vector<std::string>& shard_folders) {
  // Under --semantic, a pretrained model finds more duplicates, and guesses at wrong labels.
  const auto guess = [&](Analysis& analysis, FurtherFindings& found) {
    if (check.settings.semantic.wanted)
      found = semantic::examine(check, samples, tools, shard_folders, out.staging(), progress, analysis);
  };
  const auto test = [&](Judge& judge, FurtherFindings& found) {
    ask_doctor(found);
    if (check.settings.smoke.wanted)
      smoke::run_smoke_test(*check.layout, judge.context(), smoke::Input::as_cleaned, judge.kept_samples(), progress,
                            found);
    check.timings.testing += check.watch.lap();
    const auto read_now = [&] { return diff::judged_version(check, samples, judge, out.staging(), progress); };
    gate.compare(path, read_now, out, progress, found.of_dataset);
  };
  return judge_and_publish(check, samples, tools, out, progress, {guess, test, &gate});
}

}  // namespace datavet::cli
