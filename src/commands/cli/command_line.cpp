#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "commands/cli/command.hpp"
#include "output/terminal.hpp"

namespace datavet::cli {
namespace {

CLI::Option* add_flag(CLI::App& app, const Flag& flag, const std::function<void(const std::string&)>& take) {
  const std::string name = "--" + std::string(flag.name);
  if (flag.value_name.empty())
    return app.add_flag_callback(
        name, [take] { take("true"); }, std::string(flag.help));
  return app.add_option(name)
      ->description(std::string(flag.help))
      ->type_name(std::string(flag.value_name))
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->each(take);
}

void add_command(CLI::App& app, const Command& command, Arguments& arguments) {
  CLI::App& sub = *app.add_subcommand(std::string(command.name), std::string(command.summary));
  std::string help(command.operand_help);
  for (const std::string_view operand : split_words(command.operand, " ")) {
    const std::size_t begin = operand.starts_with('[') ? 1 : 0;
    const std::string name(operand.substr(begin, operand.find_first_of("].") - begin));
    CLI::Option* option = sub.add_option(name)->description(std::exchange(help, "The same"))->type_name("");
    option->required(begin == 0)->each([&](const std::string& word) { arguments.operands.push_back(word); });
    if (contains(operand, "...")) option->expected(1, -1)->allow_extra_args();
  }
  std::vector<Flag> flags = command.flags;
  if (command.takes_settings) flags.push_back(config_flag);

  // The help shows the groups in the order in which they first appear.
  sub.set_help_flag();
  const auto add_own_flag = [&](const Flag& flag, const std::string& group) {
    const auto take = [&arguments, flag](const std::string& word) { arguments.flags[std::string(flag.name)] = word; };
    add_flag(sub, flag, take)->group(group);
  };
  const auto add_option = [&](const Option& option, std::string_view group) {
    const auto take = [&arguments, &option](const std::string& word) {
      arguments.assignments.push_back({std::string(option.name), {word}});
    };
    add_flag(sub, {option.name, option.value_name, option.help}, take)->group(std::string(group));
  };
  const auto is_common = [&](std::string_view name) { return std::ranges::count(command.common, name) > 0; };
  const std::span<const Option> options = command.takes_settings ? all_options() : std::span<const Option>();
  const std::string common = "Common flags";
  const std::string others = command.common.empty() ? "Flags" : "Other flags";
  for (const std::string_view name : command.common) {
    if (const auto flag = std::ranges::find(flags, name, &Flag::name); flag != flags.end()) add_own_flag(*flag, common);
    if (const auto option = std::ranges::find(options, name, &Option::name); option != options.end())
      add_option(*option, common);
  }
  for (const Option& option : options) {
    if (!is_common(option.name)) add_option(option, command.shows(option) ? option.group : "");
  }
  for (const Flag& flag : flags) {
    if (!is_common(flag.name)) add_own_flag(flag, others);
  }
  sub.set_help_flag("-h,--help", "Print this help")->group(others);
}

/// Throws an Error that suggests the nearest flag or command for an unknown word. CLI11 would only reject the word.
void offer_nearest(const CLI::App& app) {
  const bool in_command = !app.get_subcommands().empty();
  const CLI::App& scope = in_command ? *app.get_subcommands().front() : app;
  const std::vector<std::string> left_over = scope.remaining();
  if (left_over.empty()) return;
  const std::string word = left_over.front().substr(0, left_over.front().find('='));
  std::vector<std::string> known;
  for (const CLI::Option* option : scope.get_options()) known.push_back(option->get_name());
  for (const CLI::App* command : scope.get_subcommands({})) known.push_back(command->get_name());
  const std::string offer = did_you_mean(word, known);
  const char* kind = in_command ? "expected" : "a command";
  if (word.starts_with('-')) kind = "a flag";
  fail("{} is not {}{}", quote(word), kind, offer.empty() ? "; see --help" : offer);
}

}  // namespace

int run_command_line(const std::vector<Command>& commands, int count, char** words) {
  CLI::App app(fmt::format("{}.", program_summary), "datavet");
  app.set_version_flag("--version", "datavet " DATAVET_VERSION);
  app.footer(fmt::format("Exit status: {}.", exit_statuses));
  app.get_formatter()->column_width(30);
  app.require_subcommand(1);
  Arguments arguments;
  for (const Command& command : commands) add_command(app, command, arguments);
  try {
    app.parse(count, words);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text, text);
    print(text.str());
    return passed;
  } catch (const CLI::ParseError& error) {
    if (count == 1) throw ErrorWithDetails("name a command, such as `datavet check PATH`", "\n" + app.help());
    offer_nearest(app);
    fail("{}; see --help", error.what());
  }
  const std::string chosen = app.get_subcommands().front()->get_name();
  const Command& command = *std::ranges::find(commands, chosen, &Command::name);
  for (const Assignment& flag : arguments.assignments) {
    if (command.ignores(*std::ranges::find(all_options(), flag.name, &Option::name)))
      fail("--{} has no effect on `datavet {}`. Leave the flag out", flag.name, command.name);
  }
  return command.run(arguments);
}

}  // namespace datavet::cli
