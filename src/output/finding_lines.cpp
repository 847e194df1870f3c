#include "output/finding_lines.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <span>

#include "base/path.hpp"
#include "base/text.hpp"
#include "output/records.hpp"

namespace datavet {
namespace {

/// How much is said about one rule.
enum class Form : std::uint8_t {
  name,       ///< It shares a line with the other rules of its severity.
  one_line,   ///< The first finding.
  two_lines,  ///< The first finding and, if there is room, the cure.
  with_cure,  ///< The first finding and the cure, however long they are.
  whole,      ///< Some findings, the effect and the cure.
};

struct Style {
  Form errors;
  Form warnings;
  Form notes;
  std::size_t examples = 1;  ///< Of a rule that is shown whole.
  std::size_t most_error_rules = 9;
};

class Lines {
 public:
  Lines(const Summary& summary, const Terminal& terminal, const Style& style)
      : summary_(summary), terminal_(terminal), style_(style) {}

  FindingLines write() {
    for (const Severity severity : {Severity::note, Severity::warning, Severity::error}) add_rules(severity);
    return std::move(lines_);
  }

 private:
  [[nodiscard]] Form form_of(const RuleCount& rule, std::size_t rank) const {
    if (is_about_machine(*rule.rule)) return Form::whole;
    if (rule.severity == Severity::note) return style_.notes;
    if (rule.severity == Severity::error && rank >= style_.most_error_rules) return Form::name;
    if (summary_.dataset.is_traced) return Form::whole;
    return rule.severity == Severity::error ? style_.errors : style_.warnings;
  }

  void add_rules(Severity severity) {
    std::vector<std::string> names;
    std::vector<std::pair<const RuleCount*, Form>> shown;
    for (const RuleCount& rule : summary_.rules) {
      if (rule.severity != severity) continue;
      lines_.left_out += rule.count;
      if (const Form form = form_of(rule, shown.size()); form == Form::name) {
        names.push_back(fmt::format("{} ({})", rule.rule->id, grouped(rule.count)));
      } else {
        shown.emplace_back(&rule, form);
      }
    }
    if (!names.empty()) {
      const std::string lead = fmt::format("{}s:", name(severity));
      lines_.text +=
          terminal_.as(severity, lead) + wrap(lead + " ", join(names, ", "), terminal_.width).substr(lead.size());
    }
    for (const auto& [rule, form] : std::views::reverse(shown)) {
      if (form != Form::whole) {
        add_briefly(*rule, form);
      } else if (summary_.dataset.is_traced) {
        add_traced(*rule);
      } else {
        add_whole(*rule);
      }
    }
  }

  static std::string title(const RuleCount& rule, const Terminal& terminal) {
    std::vector<std::string> counts;
    if (rule.count > 1 || rule.of_samples > 0) counts.push_back(counted(rule.count, "finding"));
    if (rule.repaired > 0)
      counts.push_back(rule.repaired == rule.count ? "repaired" : grouped(rule.repaired) + " repaired");
    if (rule.severity == Severity::error && rule.of_samples == 0 && rule.repaired < rule.count &&
        is_about_data(*rule.rule))
      counts.emplace_back("affects the whole dataset");
    return fmt::format("{} {}{}", terminal.as(rule.severity, fmt::format("{}:", name(rule.severity))),
                       terminal.bold(rule.rule->id), counts.empty() ? "" : " (" + join(counts, ", ") + ")");
  }

  /// Ends the text at the edge of the screen. A file or a pipe has no edge, and gets all of it.
  [[nodiscard]] std::string within_line(const std::string& text, std::size_t column) const {
    if (!terminal_.interactive || column + text.size() <= terminal_.width) return text;
    const std::size_t last_space = text.rfind(' ', terminal_.width - std::min(column + 2, terminal_.width));
    return (last_space == std::string::npos ? "" : text.substr(0, last_space + 1)) + "…";
  }

  [[nodiscard]] std::string lead_of(const Finding& finding) const {
    const std::string location = printable(location_of(finding, summary_.dataset));
    return location.empty() ? "" : location + ": ";
  }

  void add_briefly(const RuleCount& rule, Form form) {
    const Finding& first = rule.examples.front();
    const std::string lead = lead_of(first);
    const std::string what = printable(first.what);
    const std::string cure = printable(hint_of(first));
    const std::size_t column = title(rule, {}).size() + 2;
    const bool fits = column + lead.size() + what.size() <= terminal_.width;
    std::string& text = lines_.text;
    text += title(rule, terminal_);
    if (form == Form::with_cure) {
      const std::string location = lead.empty() ? "" : "  " + std::string(trim(lead));
      text += fits ? "  " + lead + what + "\n" : location + "\n" + wrap("  ", what, terminal_.width);
      text += faint_paragraph(cure);
    } else if (form == Form::one_line) {
      text += "  " + within_line(fits || !terminal_.interactive ? lead + what : what, column) + "\n";
    } else if (fits || !terminal_.interactive) {
      text += "  " + lead + what + "\n  " + terminal_.faint(within_line(cure, 2)) + "\n";
    } else {
      text += "  " + within_line(std::string(trim(lead)), column) + "\n  " + within_line(what, 2) + "\n";
    }
    --lines_.left_out;
  }

  [[nodiscard]] std::string example(const Finding& finding) const {
    // The location is never wrapped, so that it can be copied or clicked.
    const std::string lead = lead_of(finding);
    const std::string what = printable(finding.what);
    if (lead.size() + what.size() + 2 <= terminal_.width) return "  " + lead + what + "\n";
    return lead.empty() ? wrap("  ", what, terminal_.width)
                        : "  " + std::string(trim(lead)) + "\n" + wrap("    ", what, terminal_.width);
  }

  [[nodiscard]] std::string faint_paragraph(const std::string& words) const {
    std::string paragraph = wrap("  ", words, terminal_.width);
    paragraph.pop_back();
    return terminal_.faint(paragraph) + "\n";
  }

  [[nodiscard]] std::string advice_on(const Finding& finding) const {
    return faint_paragraph(
        printable(summary_.dataset.profile.effect(find_rule(finding.rule)) + " " + hint_of(finding)));
  }

  void add_whole(const RuleCount& rule) {
    const std::size_t count = std::min(is_about_machine(*rule.rule) ? SIZE_MAX : style_.examples, rule.examples.size());
    lines_.text += title(rule, terminal_) + "\n";
    for (const Finding& finding : std::span(rule.examples).first(count)) lines_.text += example(finding);
    lines_.text += advice_on(rule.examples.front());
    lines_.left_out -= count;
  }

  /// Shows the first sample of each cause, and names the others.
  void add_traced(const RuleCount& rule) {
    std::vector<std::vector<const Finding*>> causes;
    for (const Finding& finding : rule.examples) {
      const auto known = std::ranges::find_if(causes, [&](const auto& cause) {
        return cause.front()->traced.cause == finding.traced.cause && cause.front()->hint == finding.hint &&
               cause.front()->traced.loader == finding.traced.loader;
      });
      (known == causes.end() ? causes.emplace_back() : *known).push_back(&finding);
    }
    std::string& text = lines_.text;
    text += title(rule, terminal_) + "\n";
    for (const auto& cause : std::span(causes).first(std::min(causes.size(), style_.examples))) {
      const Finding& first = *cause.front();
      text += example(first);
      std::vector<std::string> others;
      for (const Finding* other : std::span(cause).subspan(1))
        others.push_back(fmt::format("dataset[{}]", other->traced.index));
      if (!others.empty()) text += wrap("    ", fmt::format("The same goes for {}.", listed(others)), terminal_.width);
      text += advice_on(first);
      if (!first.traced.command.empty()) text += "  To see it again: " + printable(first.traced.command) + "\n";
      lines_.left_out -= cause.size();
    }
  }

  const Summary& summary_;
  const Terminal& terminal_;
  Style style_;
  FindingLines lines_;
};

}  // namespace

std::string location_of(const Finding& finding, const Dataset& dataset) {
  const auto first_row = dataset.first_rows.find(finding.source);
  std::string place = place_of(finding);
  if (first_row != dataset.first_rows.end() && finding.line > 0)
    place += fmt::format(" (ds[{}])", first_row->second + finding.line - 1);
  const bool path_is_the_row = finding.path.starts_with(fmt::format("{}/{}/", finding.source, finding.line));
  if (finding.path.empty() || finding.path == finding.source || path_is_the_row) return place;
  if (place.empty()) return finding.path;
  // An image and the label file of its name lead to each other, so the one at fault is enough.
  if (name_of(without_extension(finding.source)) == name_of(without_extension(finding.path))) {
    const Topic topic = find_rule(finding.rule).topic;
    if (topic == Topic::images || topic == Topic::quality || topic == Topic::duplicates) return finding.path;
    if (finding.line > 0 && dataset.layout == "yolo") return place;
  }
  return place + " " + finding.path;
}

FindingLines finding_lines(const Summary& summary, const Terminal& terminal, std::size_t room) {
  using enum Form;
  // Off a screen, two lines are not cut, so they still hold all that an error must say.
  const Form short_error = terminal.interactive ? with_cure : two_lines;
  const auto from_long_to_short = std::to_array<Style>({{whole, two_lines, one_line, 3},
                                                        {whole, two_lines, one_line},
                                                        {with_cure, two_lines, one_line},
                                                        {with_cure, one_line, one_line},
                                                        {short_error, one_line, one_line},
                                                        {short_error, one_line, Form::name},
                                                        {short_error, Form::name, Form::name}});
  FindingLines lines;
  for (const Style& style : from_long_to_short) {
    lines = Lines(summary, terminal, style).write();
    if (static_cast<std::size_t>(std::ranges::count(lines.text, '\n')) <= room) break;
  }
  return lines;
}

FindingLines verbose_finding_lines(const Summary& summary, const Terminal& terminal) {
  return Lines(summary, terminal, {Form::whole, Form::whole, Form::whole, 20, SIZE_MAX}).write();
}

}  // namespace datavet
