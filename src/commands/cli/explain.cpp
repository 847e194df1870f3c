#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "base/fail.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "base/text_file.hpp"
#include "commands/cli/command.hpp"
#include "output/manual.hpp"
#include "output/symptoms.hpp"

namespace datavet::cli {
namespace {

constexpr std::size_t most_log_bytes = 64 << 20;

/// The end of the input, where a log has its error.
std::string end_of_input() {
  std::string text;
  std::string block(1 << 16, '\0');
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), stdin)) {
    text.append(block, 0, count);
    if (text.size() > most_log_bytes) text.erase(0, most_log_bytes / 2);
  }
  return text;
}

std::string explanation_of(const std::string& subject, const Terminal& terminal) {
  if (std::ranges::count(all_rules(), subject, &Rule::id) > 0) return explain_rule(find_rule(subject), terminal);
  if (subject == "-") return explain_symptoms(symptoms_in(end_of_input()), terminal);
  if (is_file(subject))
    return explain_symptoms(symptoms_in(read_text(open_input(subject), most_log_bytes).utf8), terminal);
  const std::vector<const Symptom*> symptoms = symptoms_in(subject);
  const bool is_one_word = split_words(subject, " \t\r\n").size() <= 1;
  if (!symptoms.empty() || !is_one_word) return explain_symptoms(symptoms, terminal);
  if (subject.find_first_of("./") != std::string::npos) fail("there is no file {}", quote(subject));
  // This throws an Error that suggests the nearest rule.
  return explain_rule(find_rule(subject), terminal);
}

ExitStatus run_explain(const Arguments& arguments) {
  const Terminal terminal = Terminal::of(STDOUT_FILENO);
  if (!arguments.operands.empty()) {
    print(explanation_of(join(arguments.operands, " "), terminal));
  } else {
    print(arguments.has("markdown") ? rules_as_markdown() : list_rules(terminal));
  }
  return passed;
}

}  // namespace

Command explain_command() {
  return {.name = "explain",
          .summary = "Say what is behind an error of your training, or what a rule finds and how to fix it",
          .operand = "[WHAT...]",
          .operand_help =
              "A rule's id, an error message, a file with a traceback, or - for standard input (default: "
              "list the rules)",
          .flags = {{"markdown", "", "Print the manual of the rules as Markdown"}},
          .run = run_explain};
}

}  // namespace datavet::cli
