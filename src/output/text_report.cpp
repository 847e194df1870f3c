#include "output/text_report.hpp"

#include "base/path.hpp"
#include "base/text.hpp"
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

std::string describe_classes(const Classes& classes) {
  constexpr std::size_t most_named = 6;
  std::vector<std::string> names = classes.names;
  for (const auto& [id, category] : classes.by_id) names.push_back(category.name);
  return fmt::format("{} from {}{}", counted(classes.count.value_or(0), "class"), classes.origin,
                     names.empty() ? "" : ": " + listed(quote_each(names), most_named));
}

std::string example(const Finding& finding, const Terminal& terminal) {
  std::string place = place_of(finding);
  if (!finding.path.empty() && finding.path != finding.source) place += (place.empty() ? "" : " ") + finding.path;
  // The location is never wrapped, so that it can be copied or clicked.
  place = printable(place) + (place.empty() ? "" : ": ");
  const std::string what = printable(finding.what);
  if (place.size() + what.size() + 2 <= terminal.width) return "  " + place + what + "\n";
  return place.empty() ? wrap("  ", what, terminal.width)
                       : "  " + std::string(trim(place)) + "\n" + wrap("    ", what, terminal.width);
}

std::string title(const RuleCount& rule, const Terminal& terminal) {
  std::vector<std::string> counts;
  if (rule.count > 1 || rule.of_samples > 0) counts.push_back(counted(rule.count, "finding"));
  if (rule.repaired > 0)
    counts.push_back(rule.repaired == rule.count ? "repaired" : grouped(rule.repaired) + " repaired");
  if (rule.severity == Severity::error && rule.of_samples == 0 && rule.repaired < rule.count &&
      is_about_data(*rule.rule))
    counts.emplace_back("affects the whole dataset");
  return fmt::format("{} {}{}\n", terminal.as(rule.severity, fmt::format("{}:", name(rule.severity))),
                     terminal.bold(rule.rule->id), counts.empty() ? "" : " (" + join(counts, ", ") + ")");
}

std::string advice_on(const Finding& finding, const Profile& profile, const Terminal& terminal) {
  std::string advice =
      wrap("  ", printable(profile.effect(find_rule(finding.rule)) + " " + hint_of(finding)), terminal.width);
  advice.pop_back();
  return terminal.faint(advice) + "\n";
}

std::string section(const RuleCount& rule, std::size_t examples, const Profile& profile, const Terminal& terminal) {
  std::string text = title(rule, terminal);
  examples = std::min(examples, rule.examples.size());
  for (std::size_t i = 0; i < examples; ++i) text += example(rule.examples[i], terminal);
  return text + advice_on(rule.examples.front(), profile, terminal);
}

/// Shows the first sample of each cause, and names the others.
std::string traced_section(const RuleCount& rule, std::size_t most_causes, const Profile& profile,
                           const Terminal& terminal) {
  std::vector<std::vector<const Finding*>> causes;
  for (const Finding& finding : rule.examples) {
    const auto known = std::ranges::find_if(causes, [&](const auto& cause) {
      return cause.front()->traced.cause == finding.traced.cause && cause.front()->hint == finding.hint &&
             cause.front()->traced.loader == finding.traced.loader;
    });
    (known == causes.end() ? causes.emplace_back() : *known).push_back(&finding);
  }
  std::string text = title(rule, terminal);
  for (const auto& cause : std::span(causes).first(std::min(causes.size(), most_causes))) {
    const Finding& first = *cause.front();
    text += example(first, terminal);
    std::vector<std::string> others;
    for (const Finding* other : std::span(cause).subspan(1))
      others.push_back(fmt::format("dataset[{}]", other->traced.index));
    if (!others.empty()) text += wrap("    ", fmt::format("The same goes for {}.", listed(others)), terminal.width);
    text += advice_on(first, profile, terminal);
    if (!first.traced.command.empty()) text += "  To see it again: " + printable(first.traced.command) + "\n";
  }
  if (causes.size() > most_causes || rule.count > rule.examples.size()) text += "  findings.jsonl has the others.\n";
  return text;
}

/// The more rules have findings, the fewer examples each gets, so that the report fits on a screen.
std::size_t examples_to_show(const RuleCount& rule, std::size_t rules) {
  if (is_about_machine(*rule.rule)) return rule.examples.size();
  if (rule.severity == Severity::note || rules > 6) return 1;
  return rules > 4 ? 2 : 3;
}

std::string findings(const Summary& summary, const Terminal& terminal) {
  constexpr std::size_t most_sections = 9;
  const std::size_t rules = summary.rules.size();
  std::string text;
  std::vector<std::string> rest;
  for (const RuleCount& rule : summary.rules) {
    if (&rule - summary.rules.data() >= static_cast<std::ptrdiff_t>(most_sections)) {
      rest.push_back(fmt::format("{} ({})", rule.rule->id, counted(rule.count, name(rule.severity))));
      continue;
    }
    if (text.empty() || rules <= 6) text += "\n";
    text += (summary.dataset.is_traced ? traced_section : section)(rule, examples_to_show(rule, rules),
                                                                   summary.dataset.profile, terminal);
  }
  return rest.empty() ? text : text + wrap("and: ", join(rest, ", "), terminal.width);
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
  return counts.empty() ? "no findings" : listed(counts);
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
  std::string text = fmt::format("\n{} {}{}: {} kept{}, {} quarantined; {} in {:.1f} s\n", outcome(summary, terminal),
                                 counted(summary.samples, "sample"),
                                 summary.coverage.is_images_only() ? " (pictures only)" : "", grouped(summary.kept),
                                 summary.repaired > 0 ? fmt::format(" ({} repaired)", grouped(summary.repaired)) : "",
                                 grouped(summary.quarantined), totals(summary), summary.seconds);
  for (const std::string& remark : remarks_on(summary)) text += wrap("  ", remark, terminal.width);
  return text;
}

/// A smoke test of some samples says nothing about the others, so it does not call them kept.
std::string verdict_on_tried(const Summary& summary, std::uint64_t tried, const Terminal& terminal) {
  return fmt::format("\n{} {} of {} tried{}: {} quarantined; {} in {:.1f} s\n", outcome(summary, terminal),
                     grouped(tried), counted(summary.samples, "sample"),
                     summary.coverage.is_images_only() ? " (pictures only)" : "", grouped(summary.quarantined),
                     totals(summary), summary.seconds);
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

}  // namespace

std::vector<std::string> traits_of(const Summary& summary) {
  const Dataset& dataset = summary.dataset;
  std::vector<std::string> traits = dataset.traits;
  if (dataset.classes.count) traits.push_back(describe_classes(dataset.classes));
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

std::string text_report(const Summary& summary, const Terminal& terminal) {
  if (summary.dataset.root.empty()) {
    return fmt::format("{}{}\n{} the machine: {}\n", sections(summary, terminal).substr(1), findings(summary, terminal),
                       outcome(summary, terminal), totals(summary));
  }
  return heading(summary, terminal) + sections(summary, terminal) + findings(summary, terminal) +
         (summary.tried ? verdict_on_tried(summary, *summary.tried, terminal) : verdict(summary, terminal)) +
         outputs(summary);
}

}  // namespace datavet
