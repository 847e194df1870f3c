#include "base/fail.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "commands/cli/command.hpp"
#include "training/trace/results.hpp"

namespace datavet::cli {
namespace {

std::optional<std::int64_t> number_of_flag(const Arguments& arguments, std::string_view flag, std::int64_t least) {
  constexpr std::int64_t most = std::int64_t{1} << 46;
  if (!arguments.has(flag)) return std::nullopt;
  const auto number = parse_integer(arguments.value(flag));
  if (!number || *number < least || *number > most)
    fail("--{}: {} is not a whole number from {} up", flag, quote(arguments.value(flag)), least);
  return number;
}

ExitStatus run_trace(const Arguments& arguments) {
  const trace::Request request{
      .command = arguments.operands,
      .socket = static_cast<int>(number_of_flag(arguments, "socket", 0).value_or(-1)),
      .draws = static_cast<std::uint64_t>(number_of_flag(arguments, "draws", 1).value_or(0)),
      .index = number_of_flag(arguments, "index", 0),
      .loader = static_cast<std::uint32_t>(number_of_flag(arguments, "loader", 1).value_or(1))};
  if (request.command.empty() && request.socket < 0)
    fail("name the command that trains, as in `datavet trace -- python train.py`");
  if (arguments.has("loader") && !request.index)
    fail("--loader has no effect without --index. Add that, or leave the flag out");
  if (request.index && request.draws > 0) fail("--draws has no effect with --index, whose draw --seed chooses");
  const Settings settings = make_settings(gather_settings(settings_request(arguments, absolute_path("."))));
  return present(trace::run_trace(request, settings), settings);
}

}  // namespace

Command trace_command() {
  return {
      .name = "trace",
      .summary = "Run your training script, read every sample of its loaders, and name those that break it",
      .operand = "[COMMAND...]",
      .operand_help = "After --, the command that trains, such as: python train.py",
      .flags = {{"index", "N", "Read only this sample, and show its traceback, its files and what it returns"},
                {"loader", "N", "With --index: the loader that the sample is of (default: 1)"},
                {"draws", "N", "Read each sample this often, for faults that need a certain random draw"},
                {"socket", "FD", "For datavet.trace in Python: a socket to it, in place of a command"}},
      .takes_settings = true,
      .common = {"index", "draws", "limit", "timeout", "num-classes", "out", "format"},
      .shown_options =
          {"num-classes", "classes", "ignore-index", "box-format", "rules",      "set",     "limit",
           "seed",        "out",     "format",       "verbose",    "quiet",      "fail-on", "max-quarantined",
           "exit-zero",   "jobs",    "no-cache",     "cache-dir",  "cache-size", "timeout"},
      .idle_options = {option_groups::reading, option_groups::training, option_groups::judging, option_groups::semantic,
                       option_groups::smoke, option_groups::machine, option_groups::gate, option_groups::speed},
      .run = run_trace};
}

}  // namespace datavet::cli
