#include "output/next_step.hpp"

#include <algorithm>

#include "base/path.hpp"
#include "base/text.hpp"
#include "output/out_folder.hpp"

namespace datavet {
namespace {

bool reports(const Summary& summary, std::string_view id) {
  return std::ranges::any_of(summary.rules, [&](const RuleCount& rule) { return rule.rule->id == id; });
}

bool is_cured_by_fix(const RuleCount& rule) {
  if (!is_about_data(*rule.rule)) return false;
  return rule.of_samples > 0 || rule.repaired == rule.count || rule.examples.front().file_repair != FileRepair::none;
}

const RuleCount* first_error_that_stays(const Summary& summary) {
  const auto found = std::ranges::find_if(
      summary.rules, [](const RuleCount& rule) { return rule.severity == Severity::error && !is_cured_by_fix(rule); });
  return found == summary.rules.end() ? nullptr : &*found;
}

bool has_moved_images(const Summary& summary) {
  return std::ranges::any_of(summary.rules, [](const RuleCount& rule) {
    return rule.rule->id == "missing-file" &&
           std::ranges::any_of(rule.examples, [](const Finding& finding) { return !finding.edits.empty(); });
  });
}

/// A folder in the current one, unless that is inside the dataset.
std::string folder_for_copy(const Dataset& dataset) {
  const std::string whole = enclosing_dataset(dataset.root);
  if (path_within(whole, absolute_path("."))) return whole + "-fixed";
  return fmt::format("{}-fixed", name_of(extension_of(whole) == "zip" ? without_extension(whole) : whole));
}

std::string fix_into_copy(const Summary& summary) {
  if (summary.fix_path.empty() || !summary.dataset.doubts.empty()) return "";
  return fmt::format("datavet fix {}{} --to {}", summary.fix_path, summary.fix_flags,
                     path_argument(folder_for_copy(summary.dataset)));
}

}  // namespace

bool has_leaks(const Summary& summary) { return reports(summary, "split-leak") || reports(summary, "group-leak"); }

std::string command_to_fix(const Summary& summary) {
  const std::string command = fix_into_copy(summary);
  if (command.empty() || summary.count(Severity::error) == 0 || first_error_that_stays(summary) != nullptr) return "";
  if (has_moved_images(summary)) return command + " --repair relink";
  return summary.quarantined > summary.kept ? "" : command;
}

std::string next_step(const Summary& summary) {
  const Dataset& dataset = summary.dataset;
  // Each finding of a trace has its own command.
  if (dataset.is_traced) return "";
  if (!dataset.doubts.empty() && !dataset.doubts.front().flags.empty())
    return "check again with " + join(dataset.doubts.front().flags, " or ");
  if (summary.passed && !summary.forgiven) {
    const std::string command = reports(summary, "split-leak") ? fix_into_copy(summary) : "";
    return command.empty() ? "" : command + " --repair drop-duplicates";
  }
  if (std::string command = command_to_fix(summary); !command.empty()) return command;
  const RuleCount* error = first_error_that_stays(summary);
  if (error == nullptr && summary.rules.empty()) return "";
  return fmt::format("datavet explain {}", (error != nullptr ? error : &summary.rules.front())->rule->id);
}

}  // namespace datavet
