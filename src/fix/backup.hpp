#pragma once

#include <string>
#include <vector>

#include "fix/journal.hpp"
#include "fix/plan.hpp"

// A backup folder has one folder for each run:
//
//   run-0001/original/PATH   what left the dataset
//   run-0001/new/PATH        what is waiting to enter it, or has been taken out again
//   run-0001/STATE.jsonl     the journal, renamed from pending to applied, and by an undo to pending and undone
//
// Files are only ever moved, and where each one is shows how far a run came. So a run that was cut short at any point
// is rolled back by the same code as a whole one.
namespace datavet::fix {

/// Beside the dataset, or beside the larger one of which it is a split.
std::string default_backup_folder(const std::string& root);

/// The backup folders that may hold runs for this path.
std::vector<std::string> backup_folders_near(const std::string& path);

struct UndoResult {
  std::uint64_t runs = 0;
  std::uint64_t files = 0;
};

/// Carries a plan out in place. Throws an Error, before it changes anything, if that would reach through a link.
void apply_in_place(const Plan& plan, const std::string& root, const std::string& backup);

/// Rolls back the runs on the dataset at `path`, the latest first: all of them, or only those that were cut short.
/// Throws an Error rather than overwrite a file that has been changed since.
UndoResult roll_back(const std::string& backup, const std::string& path, bool only_unfinished);

}  // namespace datavet::fix
