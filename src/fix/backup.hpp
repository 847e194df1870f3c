#pragma once

#include <string>
#include <vector>

#include "fix/journal.hpp"
#include "fix/moves.hpp"

// A backup folder has one folder for each round of each fix:
//
//   run-0001/original/PATH   what left the dataset
//   run-0001/new/PATH        what is waiting to enter it, or has been taken out again
//   run-0001/changes.jsonl   the log of the round's changes
//   run-0001/STATE.jsonl     the journal: draft, pending, applied; and through an undo, pending and undone
//
// Files are only ever moved, and where each one is shows how far a run came. So a run that was cut short at any point
// is rolled back by the same code as a whole one.
namespace datavet::fix {

struct Run {
  std::string folder;
  std::string root;  ///< Of its dataset; absolute.
  Journal journal;

  [[nodiscard]] std::string in_dataset(const Step& step) const;
  [[nodiscard]] std::string original(const Step& step) const;
  [[nodiscard]] std::string fresh(const Step& step) const;
  [[nodiscard]] std::string journal_file(std::string_view state) const;
  void change_state(std::string_view from, std::string_view to, Moves& moves) const;
};

/// Beside the dataset, or beside the larger one of which it is a split.
std::string default_backup_folder(const std::string& root);

/// Oldest first.
std::vector<std::string> run_folders(const std::string& backup);

/// The folder for the next run.
std::string new_run_folder(const std::string& backup);

}  // namespace datavet::fix
