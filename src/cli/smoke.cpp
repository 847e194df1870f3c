#include "cli/command.hpp"
#include "util/path.hpp"

namespace datavet::cli {
namespace {

ExitStatus run(const Arguments& arguments) {
  const std::string& path = arguments.operands.front();
  Settings settings = settings_for_checking(arguments, path);
  settings.fast = false;
  settings.smoke.wanted = true;
  settings.smoke.alone = true;
  if (arguments.has("record")) settings.smoke.record = absolute_path(arguments.value("record"));
  return present(check_dataset(path, settings), settings);
}

}  // namespace

Command smoke_command() {
  return {
      .name = "smoke",
      .summary = "Train on a dataset as it is, through libtorch, and name the samples that break the step",
      .operand = "PATH",
      .operand_help = "A dataset, as for check",
      .flags = {model_flag, {"record", "FILE", "Also write the batches to a new file, for datavet-trainer --replay"}},
      .takes_settings = true,
      .run = run};
}

}  // namespace datavet::cli
