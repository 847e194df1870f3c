#include "commands/cli/command.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "pipeline/ci/earlier_settings.hpp"

namespace datavet::cli {
namespace {

std::string flags_for_fix(const Arguments& arguments, const GivenSettings& given) {
  using namespace option_groups;
  const Command fix = fix_command();
  std::string flags;
  const auto add = [&](std::string_view name, const std::string& value) {
    flags += fmt::format(" --{}{}{}", name, value.starts_with('-') ? '=' : ' ', shell_quote(value));
  };
  if (arguments.has(config_flag.name)) add(config_flag.name, arguments.value(config_flag.name));
  for (const Assignment& flag : given.assignments) {
    const auto option = std::ranges::find(all_options(), flag.option(), &Option::name);
    if (!flag.is_flag() || option == all_options().end() || fix.ignores(*option)) continue;
    if (!is_one_of(option->group, {reading, training, judging}) && option->name != "decisions") continue;
    if (option->value_name.empty()) {
      flags += " --" + flag.name;
    } else {
      add(flag.name, flag.values.front());
    }
  }
  return flags;
}

}  // namespace

std::vector<Command> all_commands() {
  return {check_command(), trace_command(),  diff_command(), fix_command(),   undo_command(),
          smoke_command(), doctor_command(), list_command(), merge_command(), explain_command(),
          init_command(),  cache_command(),  print_command()};
}

bool Command::ignores(const Option& option) const {
  const bool is_named = std::ranges::count(shown_options, option.name) > 0;
  return !is_named &&
         std::ranges::count(idle_options, option.name) + std::ranges::count(idle_options, option.group) > 0;
}

bool Command::shows(const Option& option) const {
  return takes_settings && !ignores(option) &&
         (shown_options.empty() || std::ranges::count(shown_options, option.name) > 0);
}

std::vector<Flag> Command::shown_flags() const {
  std::vector<Flag> all = flags;
  if (takes_settings) all.push_back(config_flag);
  for (const Option& option : all_options()) {
    if (shows(option)) all.push_back({option.name, option.value_name, option.help});
  }
  return all;
}

SettingsRequest settings_request(const Arguments& arguments, const std::string& dataset_path) {
  return {.dataset_path = dataset_path,
          .config = arguments.has(config_flag.name) ? std::optional(arguments.value(config_flag.name)) : std::nullopt,
          .flags = arguments.assignments,
          .writes_baseline = arguments.has(update_baseline_flag.name)};
}

Settings settings_for_checking(const Arguments& arguments, const GivenSettings& given) {
  Settings settings = make_settings(given);
  // These two options turn the doctor on, but only as flags. In datavet.yaml they may be meant for `datavet doctor`.
  for (const Assignment& flag : arguments.assignments)
    settings.doctor.wanted = settings.doctor.wanted || flag.name == "require-gpu" || flag.name == "min-free-memory";
  settings.update_baseline = arguments.has(update_baseline_flag.name);
  settings.repairs = {};  // Any repairs in datavet.yaml are meant for `fix`.
  if (arguments.has(model_flag.name)) settings.smoke.model = absolute_path(arguments.value(model_flag.name));
  settings.flags_for_fix = flags_for_fix(arguments, given);
  settings.python = arguments.value(python_flag.name);
  return settings;
}

void refuse_lone_flags(const Arguments& arguments, const Settings& settings) {
  const auto require = [&](bool is_met, std::string_view other, std::initializer_list<std::string_view> flags) {
    for (const std::string_view flag : flags) {
      const bool is_given =
          arguments.has(flag) || std::ranges::count(arguments.assignments, flag, &Assignment::name) > 0;
      if (is_given && !is_met) fail("--{} has no effect without {}. Add that, or leave the flag out", flag, other);
    }
  };
  require(settings.smoke.wanted, "--smoke",
          {"size", "batch-size", "normalize", "limit", "seed", "device-memory", "model"});
  require(settings.semantic.wanted, "--semantic", {"embedding-model"});
  require(settings.smoke.wanted || settings.semantic.wanted, "--smoke or --semantic", {"device"});
  require(!settings.changed_since.empty(), "--changed-since", {"frozen"});
  require(settings.doctor.wanted, "--doctor", {"loader-workers"});
}

ExitStatus check_and_present(const Arguments& arguments, const GivenSettings& given, const std::string& dataset_path,
                             const std::function<Summary(const Settings&)>& check) {
  Settings settings = settings_for_checking(arguments, given);
  refuse_lone_flags(arguments, settings);
  settings.at_commit =
      ci::settings_at_commit(given, dataset_path, settings.changed_since, ci::Commit::Choice::merge_base);
  if (const auto before = ci::settings_before_change(given, dataset_path, settings.changed_since)) {
    Settings earlier = settings_for_checking(arguments, *before);
    earlier.at_commit = settings.at_commit;
    earlier.notes.are_from_before_change = true;
    if (!earlier.exit_zero) {
      const Summary summary = check(earlier);
      if (!summary.passed) return present(summary, earlier);
    }
  }
  return present(check(settings), settings);
}

}  // namespace datavet::cli
