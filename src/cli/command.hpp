#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/summary.hpp"
#include "settings/options.hpp"

// Commands are described as plain values, so that only command_line.cpp needs CLI11.
namespace datavet::cli {

enum ExitStatus : int { passed = 0, failed = 1, could_not_run = 2 };

struct Flag {
  std::string_view name;
  std::string_view value_name;  ///< Empty for a switch.
  std::string_view help;
};

// These name code to run, so a datavet.yaml that comes with a dataset cannot give them.
inline constexpr Flag model_flag{"model", "FILE",
                                 "A TorchScript model for the smoke test, in place of the built-in one"};
inline constexpr Flag python_flag{"python", "PROGRAM|none",
                                  "The Python that the doctor asks (default: the first on the PATH)"};

/// What the user typed.
struct Arguments {
  std::vector<std::string> operands;
  std::map<std::string, std::string, std::less<>> flags;  ///< The command's own.
  std::vector<Assignment> assignments;                    ///< Flags from the table of options.

  [[nodiscard]] bool has(std::string_view flag) const { return flags.contains(flag); }
  [[nodiscard]] std::string value(std::string_view flag) const { return has(flag) ? flags.find(flag)->second : ""; }
};

struct Command {
  std::string_view name;
  std::string_view summary;
  /// "PATH" is required, "[RULE]" is optional, and "OUT..." is one or more.
  std::string_view operand;
  std::string_view operand_help;
  std::vector<Flag> flags;
  /// Whether it takes the table of options, and --config.
  bool takes_settings = false;
  /// The options that its help shows; empty for all.
  std::vector<std::string_view> shown_options;
  ExitStatus (*run)(const Arguments&) = nullptr;
};

Command cache_command();
Command check_command();
Command doctor_command();
Command explain_command();
Command fix_command();
Command init_command();
Command smoke_command();
Command undo_command();

/// Runs a check, and the further examinations that the settings ask for, and writes the results.
Summary check_dataset(const std::string& path, const Settings& settings);

/// Prints a summary in the format that the settings ask for, and returns the exit status that it means.
ExitStatus present(const Summary& summary, const Settings& settings);

/// Parses the command line and runs the command that it names.
int run_command_line(const std::vector<Command>& commands, int count, char** words);

/// The assignments of the dataset's datavet.yaml, and then those of the flags.
std::vector<Assignment> all_assignments(const Arguments& arguments, const std::string& dataset_path);

/// The settings that those give, for a command that changes no dataset.
Settings settings_for_checking(const Arguments& arguments, const std::string& dataset_path);

}  // namespace datavet::cli
