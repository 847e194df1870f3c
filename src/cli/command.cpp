#include "cli/command.hpp"

#include <algorithm>

#include "settings/config_file.hpp"
#include "util/path.hpp"

namespace datavet::cli {

std::vector<Assignment> all_assignments(const Arguments& arguments, const std::string& dataset_path) {
  const std::string file = arguments.has("config") ? arguments.value("config") : find_config_file(dataset_path);
  std::vector<Assignment> assignments;
  if (!file.empty() && file != "none") assignments = read_config_file(file);
  // Either flag replaces what the file says about the classes, where the two would otherwise have to agree.
  const auto is_about_classes = [](const Assignment& given) { return given.name.ends_with("classes"); };
  if (std::ranges::any_of(arguments.assignments, is_about_classes)) std::erase_if(assignments, is_about_classes);
  assignments.insert(assignments.end(), arguments.assignments.begin(), arguments.assignments.end());
  return assignments;
}

Settings settings_for_checking(const Arguments& arguments, const std::string& dataset_path) {
  Settings settings = make_settings(all_assignments(arguments, dataset_path));
  settings.repairs = {};  // datavet.yaml may name some for `fix`.
  if (arguments.has(model_flag.name)) settings.smoke.model = absolute_path(arguments.value(model_flag.name));
  settings.doctor.python = arguments.value(python_flag.name);
  return settings;
}

}  // namespace datavet::cli
