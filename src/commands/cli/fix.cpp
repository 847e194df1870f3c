#include <unistd.h>

#include <set>

#include "base/fail.hpp"
#include "base/parse/json.hpp"
#include "base/parse/json_framer.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "commands/cli/command.hpp"
#include "commands/fix/fix.hpp"
#include "commands/fix/undo.hpp"
#include "layout/listing/dataset_path.hpp"
#include "output/progress_bar.hpp"
#include "output/terminal.hpp"
#include "source/folder_source.hpp"

namespace datavet::cli {
namespace {

std::string folder_flag(const Arguments& arguments, std::string_view name) {
  if (arguments.has(name) && arguments.value(name).empty()) fail("--{}: the path is empty", name);
  if (arguments.has(name) && is_s3_url(arguments.value(name)))
    fail("--{}: datavet never writes to S3; give a folder on this machine", name);
  return arguments.has(name) ? absolute_path(arguments.value(name)) : "";
}

std::string describe_change(const Value& change) {
  const std::string& action = change["action"].text;
  std::string text = change["source"].text + (change["line"].is_missing() ? "" : ":" + change["line"].text);
  if (!change["path"].is_missing()) text += (text.empty() ? "" : " ") + change["path"].text;
  if (!change["rule"].is_missing()) text += " (" + change["rule"].text + ")";
  const std::string& before = change["before"].text;
  const std::string& after = change["after"].text;
  if (action != "quarantine" && !after.empty()) text += fmt::format(": {} becomes {}", quote(before), quote(after));
  if (after.empty() && is_one_of(action, {"repair", "unlist"})) text += ": " + before.substr(0, 160);
  return fmt::format("{:11}{}\n", action, printable(text));
}

void print_plan(const std::string& log, bool as_json) {
  JsonLinesFramer changes(TextReader(File::open(log), ""));
  std::set<std::string> leaving;
  while (const auto line = changes.next()) {
    const Value change = parse_json(line->text).value;
    const std::string& action = change["action"].text;
    if (is_one_of(action, {"quarantine", "rename"})) leaving.insert(change["path"].text);
    const bool is_told_already = action == "remove" && leaving.contains(change["path"].text);
    if (as_json || !is_told_already) print(as_json ? line->text + "\n" : describe_change(change));
  }
}

/// What the user should know besides the counts.
std::string describe_cautions(const fix::Result& result) {
  std::string text;
  if (result.spared_images) text += "Images that other files of labels may use were neither moved nor rewritten.\n";
  if (result.label_conflicts > 0) {
    text += fmt::format(
        "Take care: copies of an image have different labels, in {}. Within a split they stay, and of a leak the "
        "training copy goes. Decide in report.html which label is right.\n",
        counted(result.label_conflicts, "case"));
  }
  if (result.outside_files > 0) {
    text += fmt::format(
        "Not copied: {} outside the dataset that no sample uses, behind links such as {}. To copy such files, pass "
        "{}\n",
        counted(result.outside_files, "file"), quote(result.outside_link), result.outside_flag);
  }
  if (!result.unmade_repairs.empty()) {
    const Finding& first = result.unmade_repairs.front();
    text += fmt::format("{} that --repair asks for cannot be made. The first is of {}: {}\n",
                        counted(result.unmade_repairs.size(), "repair"), quote(first.path), printable(first.hint));
  }
  for (const std::string& obstacle : result.obstacles) text += fmt::format("Take care: {}.\n", obstacle);
  for (const Finding& effect : result.side_effects) text += fmt::format("Take care: {}.\n", printable(effect.what));
  return text;
}

std::string describe_result(const fix::Request& request, const fix::Result& result) {
  const bool dry = static_cast<bool>(request.dry_run);
  std::string text = result.rolled_back ? "An earlier fix had been interrupted, and was rolled back first.\n" : "";
  if (result.removed_files + result.written_files == 0) {
    text += "There is nothing to change.\n";
  } else {
    const std::string samples = counted(result.samples, "sample");
    text += result.quarantined == 0 ? fmt::format("{} all {}", dry ? "Would keep" : "Kept", samples)
                                    : fmt::format("{} {} of {}", dry ? "Would leave out" : "Left out",
                                                  grouped(result.quarantined), samples);
    if (result.repaired > 0) text += fmt::format(" and {} {}", dry ? "repair" : "repaired", grouped(result.repaired));
    text += fmt::format(": {} {}, {} written.\n", counted(result.removed_files, "file"),
                        request.to.empty() ? "moved away" : "not copied", grouped(result.written_files));
  }
  if (result.unreadable_bytes > 0) {
    text += fmt::format("In addition, {} of tar data cannot be read and {} left out{}.\n",
                        byte_size(result.unreadable_bytes), dry ? "would be" : "was",
                        result.unreadable_samples > 0 ? ": about " + counted(result.unreadable_samples, "sample") : "");
  }
  text += describe_cautions(result);
  if (dry && !result.obstacles.empty())
    text += "Files that would no longer fit stop the fix, unless it is given --force.\n";
  if (dry) return text + (result.loses_most() ? "That is more than half, so it needs --force.\n" : "");
  if (result.was_up_to_date) return text + printable(display_path(request.to)) + " already holds this result.\n";
  if (!request.to.empty()) {
    return text + fmt::format("The new dataset is {}: {} copied{}.\n", printable(display_path(request.to)),
                              counted(result.copy.copied, "file"),
                              request.links ? fmt::format(", {} linked", grouped(result.copy.linked)) : "");
  }
  if (result.backup.empty()) return text;
  std::string command = "datavet undo " + path_argument(request.path);
  if (!request.backup.empty()) command += " --backup " + path_argument(display_path(request.backup));
  const std::string advice =
      fmt::format("The originals are in {}. To restore them: {}", display_path(result.backup), command);
  return text + printable(advice) + "\n";
}

Settings settings_for_fixing(const Arguments& arguments, const std::string& path) {
  SettingsRequest request = settings_request(arguments, path);
  request.changes_dataset = true;
  GivenSettings given = gather_settings(request);
  // A settings file may hold these for `check`.
  std::erase_if(given.assignments, [](const Assignment& line) {
    return is_one_of(line.option(), {"baseline", "changed-since", "smoke"});
  });
  Settings settings = make_settings(given);
  refuse_lone_flags(arguments, settings);
  if (std::ranges::count(arguments.assignments, "semantic", &Assignment::name) > 0 && !settings.repairs.drop_duplicates)
    fail("--semantic has no effect on `datavet fix` without --repair drop-duplicates. Add that, or leave the flag out");
  return settings;
}

ExitStatus run_fix(const Arguments& arguments) {
  if (arguments.has("to") == arguments.has("in-place")) fail("give either --to DIR or --in-place");
  if (arguments.has("to") ? arguments.has("backup") : arguments.has("copy") || arguments.has("link"))
    fail("--link and --copy go with --to, and --backup with --in-place");
  if (arguments.has("copy") && arguments.has("link")) fail("give either --link or --copy");
  fix::Request request{dataset_path(arguments.operands.front()), folder_flag(arguments, "to"),
                       folder_flag(arguments, "backup"), arguments.has("link"), arguments.has("force")};
  const Settings settings = settings_for_fixing(arguments, request.path);
  const bool as_text = settings.format == "text";
  std::optional<ProgressBar> bar(std::in_place);
  if (arguments.has("dry-run")) {
    request.dry_run = [&](const std::string& log) {
      bar.reset();
      print_plan(log, !as_text);
    };
  }
  const fix::Result result = fix::fix_dataset(request, settings, std::bind_front(&ProgressBar::show, &*bar));
  bar.reset();
  if (as_text) print(describe_result(request, result));
  if (request.dry_run) return passed;
  if (as_text) print(result.final_check.passed ? "\nA check of the result:\n" : "\nThis could not be fixed:\n");
  return present(result.final_check, settings);
}

ExitStatus run_undo(const Arguments& arguments) {
  const std::string& path = arguments.operands.front();
  if (!is_local(*source_for(path)))
    fail("there is nothing to undo: datavet changes only a folder on this machine, and {} is not one", path);
  const std::string backup = folder_flag(arguments, "backup");
  if (!backup.empty() && !is_folder(backup)) fail("--backup: there is no folder {}", display_path(backup));
  const fix::UndoResult result = fix::undo_fixes(path, backup);
  if (result.runs == 0 && !result.left.empty()) fail("nothing was undone: {}", result.left.front());
  if (result.runs > 0) {
    print(fmt::format("Restored {}.\n", counted(result.files, "file")));
    for (const std::string& reason : result.left)
      print(fmt::format("Another fix was not undone: {}.\n", printable(reason)));
  } else if (is_folder(path) || is_file(path)) {
    print("There is nothing to undo. If the fix was given --backup, give it here too.\n");
  } else {
    fail("there is no {}, and no backup of it", quote(path));
  }
  return passed;
}

}  // namespace

Command fix_command() {
  return {.name = "fix",
          .summary = "Make a dataset that trains: without the quarantined samples, and with the repairs",
          .operand = "PATH",
          .operand_help = "A dataset, as for check",
          .flags = {{"to", "DIR", "Build the fixed dataset here"},
                    {"link", "",
                     "With --to: make hard links to the images and tar shards, which the two datasets then share"},
                    {"copy", "", "With --to: copy every file (the default)"},
                    {"in-place", "", "Change the dataset itself, so that `datavet undo` can restore it"},
                    {"backup", "DIR", "With --in-place: where the originals go (default: beside the dataset)"},
                    {"dry-run", "", "Print the plan, and change nothing"},
                    {"force", "", "Go on even if most samples would be removed, or other files would no longer fit"}},
          .takes_settings = true,
          .common = {"to", "in-place", "dry-run", "num-classes", "classes", "repair", "decisions"},
          .idle_options = {"baseline", "changed-since", "frozen", "smoke", "size", "batch-size", "normalize", "limit",
                           "seed", "device-memory", option_groups::machine},
          .run = run_fix};
}

Command undo_command() {
  return {.name = "undo",
          .summary = "Restore a dataset as it was before `fix --in-place`",
          .operand = "PATH",
          .operand_help = "The dataset that was fixed",
          .flags = {{"backup", "DIR", "The folder that the fix was given, if any"}},
          .run = run_undo};
}

}  // namespace datavet::cli
