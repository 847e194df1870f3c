#include "cli/command.hpp"

#include <algorithm>

#include "settings/config_file.hpp"
#include "util/path.hpp"

namespace datavet::cli {
namespace {

/// The path of the settings file, or an empty string if there is none.
std::string config_file(const Arguments& arguments, const std::string& dataset_path) {
  const std::string file = arguments.has("config") ? arguments.value("config") : find_config_file(dataset_path);
  return file == "none" ? "" : file;
}

}  // namespace

std::vector<Command> all_commands() {
  return {check_command(), fix_command(),     undo_command(), smoke_command(), doctor_command(), list_command(),
          merge_command(), explain_command(), init_command(), cache_command(), print_command()};
}

bool Command::shows(const Option& option) const {
  return takes_settings && (shown_options.empty() || std::ranges::count(shown_options, option.name) > 0);
}

std::vector<Flag> Command::shown_flags() const {
  std::vector<Flag> all = flags;
  if (takes_settings) all.push_back(config_flag);
  for (const Option& option : all_options()) {
    if (shows(option)) all.push_back({option.name, option.value_name, option.help});
  }
  return all;
}

std::vector<Assignment> all_assignments(const Arguments& arguments, const std::string& dataset_path) {
  const std::string file = config_file(arguments, dataset_path);
  std::vector<Assignment> assignments;
  if (!file.empty()) assignments = read_config_file(file);
  // --classes or --num-classes replaces both of those settings in the file, so that they cannot conflict.
  const auto is_about_classes = [](const Assignment& given) { return given.name.ends_with("classes"); };
  if (std::ranges::any_of(arguments.assignments, is_about_classes)) std::erase_if(assignments, is_about_classes);
  assignments.insert(assignments.end(), arguments.assignments.begin(), arguments.assignments.end());
  return assignments;
}

Settings settings_for_checking(const Arguments& arguments, const std::string& dataset_path) {
  Settings settings = settings_for_checking(arguments, all_assignments(arguments, dataset_path));
  if (const std::string file = config_file(arguments, dataset_path); !file.empty())
    settings.files.push_back(absolute_path(file));
  return settings;
}

Settings settings_for_checking(const Arguments& arguments, const std::vector<Assignment>& assignments) {
  Settings settings = make_settings(assignments);
  // These two options turn the doctor on, but only as flags. In datavet.yaml they may be meant for `datavet doctor`.
  for (const Assignment& flag : arguments.assignments)
    settings.doctor.wanted = settings.doctor.wanted || flag.name == "require-gpu" || flag.name == "min-free-memory";
  settings.update_baseline = arguments.has(update_baseline_flag.name);
  settings.repairs = {};  // Any repairs in datavet.yaml are meant for `fix`.
  if (arguments.has(model_flag.name)) settings.smoke.model = absolute_path(arguments.value(model_flag.name));
  settings.python = arguments.value(python_flag.name);
  return settings;
}

}  // namespace datavet::cli
