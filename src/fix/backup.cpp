#include "fix/backup.hpp"

#include <unistd.h>

#include <filesystem>

#include "fix/files.hpp"
#include "util/fail.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet::fix {
namespace {

constexpr std::string_view backup_suffix = ".datavet-backup";

struct Run {
  std::string folder;
  std::string root;
  Journal journal;

  [[nodiscard]] std::string in_dataset(const Step& step) const { return join_path(root, step.path); }
  [[nodiscard]] std::string original(const Step& step) const { return join_path(folder + "/original", step.path); }
  [[nodiscard]] std::string fresh(const Step& step) const { return join_path(folder + "/new", step.path); }
  [[nodiscard]] std::string journal_file(std::string_view state) const {
    return fmt::format("{}/{}.jsonl", folder, state);
  }

  void change_state(std::string_view from, std::string_view to) const {
    sync_files(root);
    sync_files(folder);
    move_file(journal_file(from), journal_file(to));
    sync_files(folder);
  }
};

/// Oldest first.
std::vector<std::string> run_folders(const std::string& backup) {
  std::map<std::int64_t, std::string> by_number;
  if (!is_folder(backup)) return {};
  for (const auto& entry : std::filesystem::directory_iterator(backup)) {
    const std::string name = entry.path().filename();
    if (const auto number = name.starts_with("run-") ? parse_integer(name.substr(4)) : std::nullopt)
      by_number[*number] = entry.path();
  }
  std::vector<std::string> folders;
  folders.reserve(by_number.size());
  for (const auto& [number, folder] : by_number) folders.push_back(folder);
  return folders;
}

std::vector<Step> steps_of(const Plan& plan, const std::string& root) {
  using enum Step::Action;
  std::vector<Step> steps;
  for (const std::string& path : plan.removed) {
    if (!plan.written.contains(path)) steps.push_back({remove, path});
  }
  for (auto folder = plan.removed_folders.rbegin(); folder != plan.removed_folders.rend(); ++folder)
    steps.push_back({remove_folder, *folder});
  std::set<std::string_view> new_folders;
  for (const std::string& path : plan.written) {
    for (auto folder = parent_of(path); !folder.empty() && !exists(join_path(root, folder)); folder = parent_of(folder))
      new_folders.insert(folder);
  }
  for (const std::string_view folder : new_folders) steps.push_back({create_folder, std::string(folder)});
  for (const std::string& path : plan.written) {
    steps.push_back(
        {exists(join_path(root, path)) ? replace : create, path, fingerprint(join_path(plan.staged, path))});
  }
  for (const Step& step : steps) {
    const std::string folder = join_path(root, parent_of(step.path));
    if (real_path(folder) == folder) continue;
    fail("{} lies behind a link to a folder, which other datasets may share; use --to", quote(step.path));
  }
  return steps;
}

/// Whether the file in the dataset is one that neither the run nor its undoing has put there.
bool is_users_own(const Run& run, const Step& step) {
  const bool taken = step.takes_old() && exists(run.original(step));
  if (!(taken || step.action == Step::Action::create) || !exists(run.in_dataset(step))) return false;
  const std::string found = fingerprint(run.in_dataset(step));
  return found != step.fingerprint && !(taken && found == fingerprint(run.original(step)));
}

/// Moves a file; or, where a move between file systems was cut short after its copy, finishes that.
void finish_move(const std::string& from, const std::string& to) {
  if (exists(to) && fingerprint(to) == fingerprint(from)) {
    remove_file(from);
  } else {
    move_file(from, to);
  }
}

/// Returns whether it changed anything.
bool undo_step(const Run& run, const Step& step) {
  const std::string path = run.in_dataset(step);
  remove_leftover(path);
  if (step.action == Step::Action::remove_folder) make_folders(path);
  if (step.action == Step::Action::create_folder) rmdir(path.c_str());  // It stays if the user has put files in it.
  const bool taken = step.takes_old() && exists(run.original(step));
  const bool brought =
      step.brings_new() && (taken || !step.takes_old()) && exists(path) && fingerprint(path) == step.fingerprint;
  if (brought) finish_move(path, run.fresh(step));
  if (taken) finish_move(run.original(step), path);
  return taken || brought;
}

std::uint64_t undo_run(const Run& run, bool applied) {
  std::vector<std::string> changed;
  for (const Step& step : run.journal.steps) {
    if (is_users_own(run, step)) changed.push_back(quote(step.path));
  }
  if (!changed.empty()) {
    fail("{} changed after the fix, and undoing it would overwrite that; move {} away first. The originals are in {}",
         listed(changed), changed.size() == 1 ? "the file" : "the files", display_path(run.folder + "/original"));
  }
  if (applied) run.change_state("applied", "pending");
  std::uint64_t files = 0;
  for (auto step = run.journal.steps.rbegin(); step != run.journal.steps.rend(); ++step)
    files += undo_step(run, *step) ? 1 : 0;
  run.change_state("pending", "undone");
  return files;
}

}  // namespace

std::string default_backup_folder(const std::string& root) {
  return enclosing_dataset(real_path(root)) + std::string(backup_suffix);
}

std::vector<std::string> backup_folders_near(const std::string& path) {
  std::vector<std::string> folders;
  for (std::string folder = real_path(path); folder != "/"; folder = std::string(parent_of(folder))) {
    if (is_folder(folder + std::string(backup_suffix))) folders.push_back(folder + std::string(backup_suffix));
  }
  return folders;
}

void apply_in_place(const Plan& plan, const std::string& root, const std::string& backup) {
  const auto earlier = run_folders(backup);
  const std::int64_t number = earlier.empty() ? 1 : *parse_integer(name_of(earlier.back()).substr(4)) + 1;
  Run run{fmt::format("{}/run-{:04}", backup, number), real_path(root)};
  run.journal = {relative_path(real_path(backup), run.root), steps_of(plan, run.root)};
  make_folders(run.folder);
  for (const Step& step : run.journal.steps) {
    if (step.brings_new()) move_file(join_path(plan.staged, step.path), run.fresh(step));
  }
  write_new_file(run.journal_file("draft"), render_journal(run.journal));
  run.change_state("draft", "pending");

  for (const Step& step : run.journal.steps) {
    const std::string path = run.in_dataset(step);
    if (step.action == Step::Action::remove_folder && rmdir(path.c_str()) != 0) fail_errno("remove", path);
    if (step.action == Step::Action::create_folder) make_folders(path);
    if (step.takes_old()) move_file(path, run.original(step));
    if (step.brings_new()) move_file(run.fresh(step), path);
  }
  run.change_state("pending", "applied");
}

UndoResult roll_back(const std::string& backup, const std::string& path, bool only_unfinished) {
  UndoResult result;
  const std::string wanted = real_path(path);
  const auto folders = run_folders(backup);
  for (auto folder = folders.rbegin(); folder != folders.rend(); ++folder) {
    Run run{*folder};
    const bool applied = exists(run.journal_file("applied"));
    if (applied ? only_unfinished : !exists(run.journal_file("pending"))) continue;
    const std::string file = run.journal_file(applied ? "applied" : "pending");
    run.journal = parse_journal(read_file(file, SIZE_MAX), display_path(file));
    run.root = normalise_path(join_path(real_path(backup), run.journal.root));
    // A manifest stands for the dataset that holds it, and a dataset for its splits too.
    if (!path_within(wanted, run.root) && !(!is_folder(wanted) && path_within(run.root, wanted))) continue;
    const Descriptor lock = lock_folder(run.root);
    result.files += undo_run(run, applied);
    ++result.runs;
  }
  return result;
}

}  // namespace datavet::fix
