#include "pipeline/shard/merge.hpp"
#include "base/fail.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "commands/cli/command.hpp"
#include "commands/cli/run.hpp"
#include "layout/listing/dataset_path.hpp"
#include "pipeline/results.hpp"
#include "training/semantic/semantic.hpp"

namespace datavet::cli {
namespace {

std::vector<std::string> folders_of(const std::vector<shard::Reader>& shards) {
  std::vector<std::string> folders;
  folders.reserve(shards.size());
  for (const shard::Reader& shard : shards) folders.push_back(shard.folder);
  return folders;
}

/// The stages of `check`, with the samples taken from the shards' results.
Summary merge_shards(const Arguments& arguments, const std::string& path, Settings settings) {
  std::vector<shard::Reader> shards = shard::open_results(arguments.operands, arguments.has("dataset"));
  settings.files = shards.front().header.settings_files;
  Run run(source_for(path), path, settings);
  LayoutCheck& check = run.check;
  const std::string& folder = run.out.staging();
  shard::require_same_input(shards.front().header, path, check);

  ImageTools& tools = check.tools();
  const SampleStore samples = shard::join_samples(shards, check, tools, folder);
  return run.finish(samples, tools, folders_of(shards));
}

ExitStatus run_merge(const Arguments& arguments) {
  const std::vector<shard::Reader> results = shard::open_results(arguments.operands, arguments.has("dataset"));
  const shard::Header& header = results.front().header;
  std::vector<Assignment> assignments = header.assignments;
  // Drop the settings that apply only to the shard's own machine and folder.
  std::erase_if(assignments, [](const Assignment& line) {
    return is_one_of(line.option(), {"out", "jobs", "max-memory"});
  });
  assignments.insert(assignments.end(), arguments.assignments.begin(), arguments.assignments.end());
  const std::string path = arguments.has("dataset") ? dataset_path(arguments.value("dataset")) : header.path;
  const GivenSettings given = stored_settings(std::move(assignments), path);
  const Settings settings = settings_for_checking(arguments, given);
  if (arguments.has(config_flag.name)) fail("merge takes its settings from the shards, and no --config");
  for (const shard::Reader& result : results) {
    if (real_path(result.folder) == real_path(settings.out.empty() ? "datavet-out" : settings.out))
      fail("--out: {} holds a shard, which the results would replace; choose another folder",
           display_path(result.folder));
  }
  if (!source_for(path)->stat(path).exists()) fail("the dataset is not at {}; say where it is with --dataset", path);
  return check_and_present(arguments, given, path,
                           [&](const Settings& chosen) { return merge_shards(arguments, path, chosen); });
}

}  // namespace

Command merge_command() {
  return {
      .name = "merge",
      .summary = "Join the results of `check --shard` into those of one check",
      .operand = "OUT...",
      .operand_help = "The shards' folders, or the folder that holds them",
      .flags = {{"dataset", "PATH", "Where the dataset is now (default: where the shards found it)"},
                update_baseline_flag,
                python_flag},
      .takes_settings = true,
      .shown_options = {"out", "format", "verbose", "quiet", "fail-on", "max-quarantined", "baseline", "changed-since",
                        "frozen", "exit-zero", "decisions", "device", "jobs", "no-cache", "cache-dir", "timings"},
      .idle_options = {"repair"},
      .run = run_merge};
}

}  // namespace datavet::cli
