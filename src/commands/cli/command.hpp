#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/settings/given_settings.hpp"
#include "model/summary.hpp"

// Commands are described as plain values, so that only command_line.cpp needs CLI11.
namespace datavet::cli {

enum ExitStatus : int { passed = 0, failed = 1, could_not_run = 2 };

struct Flag {
  std::string_view name;
  std::string_view value_name;  ///< Empty for a switch.
  std::string_view help;
};

// --model and --python name code to run, so they are only flags. A dataset's own datavet.yaml must not set them.
inline constexpr Flag model_flag{"model", "FILE",
                                 "A TorchScript model for the smoke test, in place of the built-in one"};
inline constexpr Flag python_flag{
    "python", "PROGRAM|none",
    "The Python that you train with, for its PyTorch (default: datavet's own, or that on the PATH)"};

inline constexpr Flag update_baseline_flag{"update-baseline", "",
                                           "Write the errors and warnings of this run to --baseline"};
inline constexpr Flag config_flag{
    "config", "FILE|none",
    "A settings file that you trust (default: each datavet.yaml in the dataset and the current folder)"};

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
  /// "PATH" is required, "[RULE]" is optional, "OUT..." is one or more, and "[COMMAND...]" any number. "OLD NEW" is
  /// two.
  std::string_view operand;
  std::string_view operand_help;
  std::vector<Flag> flags;
  /// Whether it takes the table of options, and --config.
  bool takes_settings = false;
  /// The flags and options that most people need, which its help shows first.
  std::vector<std::string_view> common;
  /// The options that its help shows; empty for all.
  std::vector<std::string_view> shown_options;
  /// The options, and the groups of options, that it would ignore. They are refused as flags.
  std::vector<std::string_view> idle_options;
  ExitStatus (*run)(const Arguments&) = nullptr;

  [[nodiscard]] bool ignores(const Option& option) const;
  [[nodiscard]] bool shows(const Option& option) const;
  /// All the flags that its help shows.
  [[nodiscard]] std::vector<Flag> shown_flags() const;
};

Command cache_command();
Command check_command();
Command diff_command();
Command doctor_command();
Command explain_command();
Command fix_command();
Command init_command();
Command list_command();
Command merge_command();
Command print_command();
Command smoke_command();
Command trace_command();
Command undo_command();

/// In the order of the help.
std::vector<Command> all_commands();

inline constexpr std::string_view program_summary =
    "Finds what would break training in an image dataset, and writes a cleaned one";
inline constexpr std::string_view exit_statuses =
    "0 the dataset passes, 1 it does not, 2 datavet could not do the check";

/// Prints a summary in the format that the settings ask for, and returns the exit status that it means.
ExitStatus present(const Summary& summary, const Settings& settings);

/// Appends to the summary of the GitHub job, if this runs in one.
void add_job_summary(std::string_view markdown);

/// Prints on stderr why the cache could not be used. Prints nothing if `trouble` is empty.
void remark_on_cache(const std::string& trouble);

/// Parses the command line and runs the command that it names.
int run_command_line(const std::vector<Command>& commands, int count, char** words);

/// The request for the settings files and flags that apply to a dataset.
SettingsRequest settings_request(const Arguments& arguments, const std::string& dataset_path);

/// The settings for a command that changes no dataset.
Settings settings_for_checking(const Arguments& arguments, const GivenSettings& given);

/// Throws an Error if a flag has an effect only with another, such as --limit with --smoke, and that one is absent.
void refuse_lone_flags(const Arguments& arguments, const Settings& settings);

/// Runs a check and presents it. Under --changed-since, a change that alters the settings which judge it is first
/// checked with the earlier ones.
ExitStatus check_and_present(const Arguments& arguments, const GivenSettings& given, const std::string& dataset_path,
                             const std::function<Summary(const Settings&)>& check);

}  // namespace datavet::cli
