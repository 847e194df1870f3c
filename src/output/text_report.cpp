#include "output/text_report.hpp"

#include "base/path.hpp"
#include "base/text.hpp"
#include "output/finding_lines.hpp"
#include "output/next_step.hpp"
#include "output/records.hpp"

namespace datavet {

std::string lines_of(const Section& section, const Terminal& terminal) {
  std::string text;
  for (const std::string& line : section.lines) {
    if (line == " ") {
      text += "\n";
    } else if (line.starts_with(' ')) {
      text += " " + printable(line) + "\n";
    } else {
      text += wrap("  ", printable(line), terminal.width);
    }
  }
  return text;
}

namespace {

std::string heading(const Summary& summary, const Terminal& terminal) {
  const Dataset& dataset = summary.dataset;
  if (dataset.is_traced) {
    const std::string command = dataset.traits.empty() ? "datavet.trace" : printable(dataset.traits.front());
    std::string text = terminal.bold(command) + "\n";
    for (const Section& section : summary.sections) {
      if (section.name == dataset.layout) text += lines_of(section, terminal);
    }
    return text;
  }
  std::string text = fmt::format("{}: layout {}, profile {}\n", terminal.bold(printable(display_path(dataset.root))),
                                 dataset.layout, printable(dataset.profile.name));
  text += wrap("  ", printable(join(traits_of(summary), "; ")), terminal.width);
  for (const Doubt& doubt : dataset.doubts) text += wrap("  ", "In doubt: " + printable(doubt.text()), terminal.width);
  return text;
}

/// Each class with the index that datavet takes it to have, and with its count in the kept samples.
std::string describe_classes(const Summary& summary) {
  constexpr std::size_t most_named = 6;
  const Classes& classes = summary.dataset.classes;
  const auto count_of = [&](const std::string& name) -> std::string {
    if (summary.class_counts.empty()) return "";
    const auto found = summary.class_counts.find(name);
    return fmt::format(" ({})", found == summary.class_counts.end() ? "0" : grouped(found->second));
  };
  std::vector<std::string> items;
  const auto add = [&](std::int64_t index, const std::string& name) {
    items.push_back(fmt::format("{} {}{}", index, quote(name), count_of(name)));
  };
  for (const auto& [id, category] : classes.by_id) add(id, category.name);
  for (std::int64_t index = 0; classes.by_id.empty() && index < std::ssize(classes.names); ++index)
    add(index, classes.names[index]);
  if (items.empty()) {
    std::vector<std::string> seen;
    seen.reserve(summary.class_counts.size());
    for (const auto& [name, count] : summary.class_counts) seen.push_back(name);
    std::ranges::stable_sort(seen, {}, [](const std::string& name) { return parse_integer(name); });
    for (const std::string& name : seen) items.push_back((parse_integer(name) ? name : quote(name)) + count_of(name));
  }
  const std::string lead = classes.count
                               ? fmt::format("{} from {}", counted(*classes.count, "class"), classes.origin)
                               : counted(items.size(), summary.dataset.has_masks ? "mask value" : "class") + " in use";
  return items.empty() ? lead : lead + ": " + listed(items, most_named);
}

std::string sections(const Summary& summary, const Terminal& terminal) {
  std::string text;
  for (const Section& section : summary.sections) {
    // What a trace has seen is in the heading.
    if (section.lines.empty() || section.name == summary.dataset.layout) continue;
    text += "\n" + terminal.bold(section.name) + "\n" + lines_of(section, terminal);
  }
  return text;
}

std::string plain_remark(const Summary& summary) {
  if (!summary.plain_errors) return {};
  const bool has_errors = summary.count(Severity::error) > 0;
  if (has_errors && summary.plain_errors->empty())
    return "If you do not load the dataset with Hugging Face, pass --rules plain. It has no errors under those rules.";
  if (has_errors || summary.plain_errors->empty()) return {};
  return fmt::format("A hand-written loader would fail on this dataset (--rules plain): {}.",
                     listed(*summary.plain_errors));
}

std::string totals(const Summary& summary) {
  std::vector<std::string> counts;
  for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
    if (summary.count(severity) > 0) counts.push_back(counted(summary.count(severity), name(severity)));
  }
  if (!counts.empty()) return listed(counts);
  return summary.unexcused < summary.quarantined ? "no new findings" : "no findings";
}

/// The warnings that a PASSED must not stand over in silence.
std::string risks_despite_pass(const Summary& summary) {
  const auto may_give_nan = [](const RuleCount& rule) {
    return rule.severity == Severity::warning && contains(rule.rule->effect, "NaN");
  };
  std::vector<std::string> risks;
  if (has_leaks(summary)) risks.emplace_back("leaks between splits");
  if (std::ranges::any_of(summary.rules, may_give_nan)) risks.emplace_back("a risk of NaN");
  return risks.empty() || !summary.passed ? "" : fmt::format(", with {},", listed(risks));
}

std::string names_of_errors(const Summary& summary, const Terminal& terminal) {
  std::vector<std::string> names;
  for (const RuleCount& rule : summary.rules) {
    if (rule.severity == Severity::error) names.emplace_back(rule.rule->id);
  }
  return names.empty() ? "" : wrap("  ", fmt::format("Errors: {}.", listed(names, 10)), terminal.width);
}

std::string outcome(const Summary& summary, const Terminal& terminal) {
  return summary.passed ? terminal.good("PASSED") : terminal.as(Severity::error, "FAILED");
}

/// Says what the verdict covers.
std::string coverage_remark(const Coverage& coverage) {
  if (coverage.checked.empty()) return {};
  std::string text =
      coverage.is_images_only() ? "No labels were read." : fmt::format("Checked {}.", listed(coverage.checked, 10));
  if (coverage.unread_count > 0) {
    text += fmt::format(" {} {} not read; summary.json lists {}.", counted(coverage.unread_count, "file"),
                        coverage.unread_count == 1 ? "was" : "were", coverage.unread_count == 1 ? "it" : "them");
  }
  return text;
}

std::string verdict(const Summary& summary, const Terminal& terminal) {
  if (summary.dataset.root.empty())
    return fmt::format("{} the machine: {}\n", outcome(summary, terminal), totals(summary));
  std::string samples = counted(summary.samples, "sample");
  std::string kept = grouped(summary.kept) + " kept";
  kept += summary.repaired > 0 ? fmt::format(" ({} repaired), ", grouped(summary.repaired)) : ", ";
  // A smoke test of some samples says nothing about the others, so it does not call them kept.
  if (summary.tried) {
    samples = fmt::format("{} of {} tried", grouped(*summary.tried), samples);
    kept.clear();
  }
  return fmt::format("{} {}{}: {}{} quarantined; {}{} in {:.1f} s\n", outcome(summary, terminal), samples,
                     summary.coverage.is_images_only() ? " (pictures only)" : "", kept, grouped(summary.quarantined),
                     totals(summary), risks_despite_pass(summary), summary.seconds);
}

std::string outputs(const Summary& summary) {
  std::string text = fmt::format("Results are in {}", printable(display_path(summary.out)));
  if (summary.dataset.is_traced)
    return text + (summary.quarantined > 0 ? ": report.html, findings.jsonl, skip.jsonl\n" : ": see report.html\n");
  if (summary.quarantined == 0 && summary.count(Severity::error) == 0)
    return text + (summary.has_clean ? ": see report.html\n" : "\n");
  return text + fmt::format(": {}{}quarantine.txt ({}), damaged.txt ({})\n",
                            summary.has_clean ? "report.html, " : "findings.jsonl, ",
                            summary.clean_is_fit && summary.has_clean ? "clean/, " : "",
                            counted(summary.images_to_leave_out, "image"), grouped(summary.damaged_images));
}

/// All that follows the findings.
std::string ending(const Summary& summary, const Terminal& terminal, std::uint64_t left_out, Verbosity verbosity) {
  std::string text = "\n" + verdict(summary, terminal) + names_of_errors(summary, terminal);
  if (summary.dataset.root.empty()) return text;
  std::vector<std::string> remarks = summary.tried ? std::vector<std::string>() : remarks_on(summary);
  if (left_out > 0) {
    if (remarks.empty()) remarks.emplace_back();
    remarks.front() +=
        fmt::format(" findings.jsonl has {} more {}{}.", grouped(left_out), left_out == 1 ? "finding" : "findings",
                    verbosity == Verbosity::verbose ? "" : "; see also --verbose");
  }
  for (const std::string& remark : remarks) text += wrap("  ", trim(remark), terminal.width);
  text += outputs(summary);
  const std::string next = next_step(summary);
  return next.empty() ? text : text + terminal.bold("Next:") + " " + printable(next) + "\n";
}

}  // namespace

std::vector<std::string> traits_of(const Summary& summary) {
  const Dataset& dataset = summary.dataset;
  std::vector<std::string> traits = dataset.traits;
  if (dataset.classes.count || !summary.class_counts.empty()) traits.push_back(describe_classes(summary));
  std::vector<std::string> splits;
  for (const SplitSize& split : summary.splits) {
    if (!split.name.empty()) splits.push_back(fmt::format("{} {}", split.name, grouped(split.samples)));
  }
  if (!splits.empty()) traits.push_back("splits " + listed(splits));
  return traits;
}

std::vector<std::string> remarks_on(const Summary& summary) {
  std::vector<std::string> remarks;
  const auto say = [&](const std::string& sentence) {
    if (!sentence.empty()) remarks.push_back(sentence);
  };
  say(coverage_remark(summary.coverage));
  if (!summary.dataset.doubts.empty()) say("The reading is in doubt, and this verdict holds only if it is right.");
  if (summary.forgiven)
    say("The errors are within --max-quarantined. Train on the cleaned copy, not on the original dataset.");
  if (!summary.passed && summary.count(Severity::error) == 0)
    say("The check failed on warnings, because of --fail-on.");
  if (summary.passed && summary.unexcused < summary.quarantined)
    say("The quarantined samples are not new, but they would still break training on the original dataset.");
  if (summary.dataset.is_traced && summary.count(Severity::error) + summary.count(Severity::warning) == 0)
    say("No sample that was read is to blame. If training still fails, run `datavet doctor` to examine the machine.");
  if (!summary.clean_is_fit && !summary.dataset.is_traced)
    say("clean/ is not fit to train on until you fix the errors that affect the whole dataset.");
  say(plain_remark(summary));
  if (!summary.skipped_rules.empty()) say(fmt::format("--fast skipped {}.", listed(summary.skipped_rules, 10)));
  if (summary.unlistable_images > 0) {
    say(fmt::format("quarantine.txt omits {} with a line break in the name; see quarantine.jsonl.",
                    counted(summary.unlistable_images, "quarantined image")));
  }
  return remarks;
}

std::string text_report(const Summary& summary, const Terminal& terminal, Verbosity verbosity) {
  if (verbosity == Verbosity::quiet) return verdict(summary, terminal) + names_of_errors(summary, terminal);
  const std::string start = summary.dataset.root.empty() ? sections(summary, terminal).substr(1)
                                                         : heading(summary, terminal) + sections(summary, terminal);
  // A screen has 24 lines. One is for the next prompt, and one is blank above the findings.
  constexpr std::size_t free_lines = 22;
  const std::size_t taken = std::ranges::count(start + ending(summary, terminal, 1000, verbosity), '\n');
  const FindingLines findings = verbosity == Verbosity::verbose
                                    ? verbose_finding_lines(summary, terminal)
                                    : finding_lines(summary, terminal, free_lines - std::min(taken, free_lines));
  return start + (findings.text.empty() ? "" : "\n") + findings.text +
         ending(summary, terminal, findings.left_out, verbosity);
}

}  // namespace datavet
