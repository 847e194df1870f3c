#include "rules/checks.hpp"
#include "rules/label_rules.hpp"
#include "rules/repairs.hpp"
#include "util/text.hpp"

// What is wrong with the labels as a whole.
namespace datavet {

const Rule one_based{{
    .id = "one-based-labels",
    .topic = Topic::labels,
    .severity = Severity::error,
    .finds = "With N classes, labels that take every value from 1 to N and never 0.",
    .effect = "The label N is out of range, and every other class is off by one.",
    .cure =
        "Subtract 1 (`datavet fix --repair shift-labels`); if 0 is meant to stay unused, count it among the classes.",
}};

namespace {

const Rule maybe_one_based{{
    .id = "labels-look-one-based",
    .topic = Topic::labels,
    .severity = Severity::warning,
    .finds = "With no class count, labels that run from 1 without a gap.",
    .effect = "A model with one output for each class crashes on the highest label.",
    .cure = "Pass --num-classes to settle it.",
}};

const Rule count_unknown{{
    .id = "class-count-unknown",
    .topic = Topic::labels,
    .severity = Severity::note,
    .finds = "Class indices, with nothing to say how many classes the model has.",
    .effect = "Whether any is too high went unchecked.",
    .cure = "Pass --num-classes or --classes, or put a classes.txt in the dataset.",
}};

const Rule class_count{{
    .id = "class-count",
    .topic = Topic::labels,
    .severity = Severity::error,
    .finds = "More class names than the model has classes, or label vectors of another length.",
    .effect = "The loss crashes on the first label that does not fit.",
    .cure = "Correct the number of classes, or merge or remove the classes that are not meant.",
}};

const Rule empty_class{{
    .id = "empty-class",
    .topic = Topic::labels,
    .severity = Severity::warning,
    .finds = "A declared class that no sample has.",
    .effect = "The model cannot learn it, and a weight of 1 / count for it is infinite.",
    .cure = "Add samples of it, or check the list of classes.",
}};

const Rule similar_classes{{
    .id = "similar-classes",
    .topic = Topic::labels,
    .severity = Severity::warning,
    .finds =
        "Class names that differ only in letter case or spaces, or a rare name that is one letter from a common one.",
    .effect = "One class is trained as two.",
    .cure = "Spell them alike; with --classes, clean/ does.",
}};

const Rule float_labels{{
    .id = "float-labels",
    .topic = Topic::labels,
    .severity = Severity::warning,
    .finds = "Labels that are all whole numbers written as floats, with nothing to say whether they are classes.",
    .effect = "They were checked as measurements; as classes, cross-entropy would refuse them.",
    .cure = "Pass --num-classes and clean/ will hold integers, or pass --task regression.",
}};

const Rule large_targets{{
    .id = "large-targets",
    .topic = Topic::labels,
    .severity = Severity::warning,
    .finds = "Regression targets of 256 or more, under --precision fp16 or bf16.",
    .effect = "In fp16 their squared error overflows; in bf16 they lose their last digits.",
    .cure = "Scale the targets, or compute the loss in fp32.",
}};

const Rule unlabelled_split{{
    .id = "unlabelled-split",
    .topic = Topic::labels,
    .severity = Severity::warning,
    .finds = "A test split whose labels are all missing or -1.",
    .effect = "It can be predicted, but computing a loss on it crashes.",
    .cure = "Add the labels, unless they are withheld on purpose.",
}};

void check_empty_classes(const Context& context, const LabelSpread& spread, Findings& findings) {
  const Classes& classes = context.dataset.classes;
  if (*classes.count > static_cast<std::int64_t>(LabelSpread::most_values)) return;
  std::set<std::string> names;
  for (const auto& [name, count] : spread.names) names.insert(fold(trim(name)));
  std::vector<std::string> empty;
  for (const auto& [id, category] : classes.by_id) {
    if (!category.is_group && !spread.values.contains(id)) empty.push_back(classes.describe(id));
  }
  for (std::int64_t i = 0; classes.by_id.empty() && i < *classes.count; ++i) {
    const bool by_position = spread.kind == LabelKind::multi_hot || spread.kind == LabelKind::soft;
    const bool seen = by_position ? i < std::ssize(spread.hot_positions) && spread.hot_positions[i] > 0
                                  : spread.values.contains(i) ||
                                        (!classes.names.empty() && names.contains(fold(trim(classes.names[i]))));
    if (!seen) empty.push_back(classes.describe(i));
  }
  if (!empty.empty())
    report(findings, empty_class, "no sample has {} {}", empty.size() > 1 ? "the classes" : "class", listed(empty));
}

/// Whether one name may be a slip for the other. Short words and numbered names are a letter apart by design.
bool is_slip_for(const std::string& name, const std::string& other) {
  const auto is_word = [](const std::string& text) {
    return text.size() >= 4 && is_ascii(text) && std::ranges::none_of(text, is_digit);
  };
  if (!is_word(name) || !is_word(other) || name.front() != other.front()) return false;
  return fold(trim(name)) != fold(trim(other)) && edit_distance(name, other) == 1;
}

void check_slips(const std::map<std::string, std::uint64_t>& counts, Findings& findings) {
  // Every rare name is compared with every common one.
  constexpr std::size_t most_names = 2000;
  constexpr std::size_t longest_name = 100;
  constexpr std::uint64_t most_slips = 3;
  if (counts.size() > most_names) return;
  for (const auto& [name, count] : counts) {
    if (count > most_slips || name.size() > longest_name) continue;
    for (const auto& [other, other_count] : counts) {
      if (other_count < 10 * count || other.size() > longest_name || !is_slip_for(name, other)) continue;
      report(findings, similar_classes, "the class {} has {}, and may be a slip for {}, which has {}", quote(name),
             counted(count, "sample"), quote(other), grouped(other_count))
          .advise("Correct the spelling, unless it is a class of its own.");
      break;
    }
  }
}

/// Nobody declared the names of class folders either.
void check_folder_names(const Classes& classes, const LabelSpread& spread, Findings& findings) {
  std::map<std::string, std::uint64_t> counts;
  for (const auto& [index, count] : spread.values) {
    if (index >= 0 && index < std::ssize(classes.names)) counts[classes.names[index]] = count;
  }
  check_slips(counts, findings);
}

void check_indices(const Context& context, const LabelSpread& spread, std::string_view noun, Findings& findings) {
  const Classes& classes = context.dataset.classes;
  std::set<std::int64_t> used;
  bool any_counted = spread.values.empty();
  for (const auto& [label, count] : spread.values) {
    any_counted = any_counted || !is_ignored(context.settings, label);
    if (label >= 0 && !is_ignored(context.settings, label)) used.insert(label);
  }
  if (!any_counted) report(findings, all_ignored, "all the {} are the ignore index", noun);
  if (used.empty()) return;

  const std::int64_t highest = *used.rbegin();
  if (spread.one_based) {
    report(findings, one_based, "the {} look 1-based: they run from 1 to {}, and {} gives {}, 0 to {}", noun,
           *classes.count, classes.origin, counted(*classes.count, "class"), *classes.count - 1);
  } else if (!classes.count) {
    report(findings, count_unknown, "no class count is given; the {} take {} from {} to {}, which implies {}", noun,
           counted(used.size(), "value"), *used.begin(), highest,
           counted(static_cast<std::uint64_t>(highest) + 1, "class"));
    // Detectors often keep 0 for the background.
    if (noun == "labels" && *used.begin() == 1 && highest > 1 && highest == std::ssize(used)) {
      report(findings, maybe_one_based, "the labels look 1-based: they run from 1 to {}, and none is 0", highest);
    }
  } else if (spread.kind == LabelKind::index) {
    check_empty_classes(context, spread, findings);
    if (context.conventions.folders_number_classes()) check_folder_names(classes, spread, findings);
  }
}

void check_names(const Context& context, const LabelSpread& spread, Findings& findings) {
  const Classes& classes = context.dataset.classes;
  if (!classes.names.empty()) return check_empty_classes(context, spread, findings);
  std::map<std::string, std::set<std::string>> spellings;
  std::uint64_t names = 0;
  for (const auto& [name, count] : spread.names) {
    if (!trim(name).empty()) names += spellings[fold(trim(name))].insert(quote(name)).second ? 1 : 0;
  }
  for (const auto& [folded, alike] : spellings) {
    if (alike.size() > 1)
      report(findings, similar_classes, "{} are separate classes", listed({alike.begin(), alike.end()}));
  }
  check_slips({spread.names.begin(), spread.names.end()}, findings);
  if (classes.count && static_cast<std::int64_t>(names) > *classes.count) {
    report(findings, class_count, "there are {}, and {} gives {}", counted(names, "class name"), classes.origin,
           *classes.count);
  }
}

void check_quantities(const Context& context, const LabelSpread& spread, Findings& findings) {
  const LabelSpread::Forms& forms = spread.scalars;
  if (context.settings.task == Task::unknown && !context.conventions.labels_are_quantities() &&
      forms.whole_floats > 0 && forms.fractions == 0) {
    report(findings, float_labels, "the labels are whole numbers written as floats");
  }
  if (context.settings.precision != Precision::fp32 && spread.largest >= 256 && spread.largest < fp16_overflow) {
    report(findings, large_targets, "the targets reach {}", fmt::format("{:g}", spread.largest));
  }
}

}  // namespace

void check_class_spread(const Context& context, const LabelSpread& spread, std::string_view noun, Findings& findings) {
  const std::size_t first = findings.size();
  const Classes& classes = context.dataset.classes;
  if (spread.kind == LabelKind::index || spread.kind == LabelKind::indices) {
    check_indices(context, spread, noun, findings);
  } else if (spread.kind == LabelKind::name || spread.kind == LabelKind::names) {
    check_names(context, spread, findings);
  } else if (spread.kind == LabelKind::quantity || spread.kind == LabelKind::quantities) {
    check_quantities(context, spread, findings);
  } else if ((spread.kind == LabelKind::multi_hot || spread.kind == LabelKind::soft) && classes.count) {
    if (static_cast<std::int64_t>(spread.usual_length) == *classes.count) {
      check_empty_classes(context, spread, findings);
    } else {
      report(findings, class_count, "the labels have {} each, and {} gives {}", counted(spread.usual_length, "value"),
             classes.origin, counted(*classes.count, "class"));
    }
  }
  place_findings(findings, first, spread.column);
}

void check_all_labels(const Context& context, Findings& findings) {
  const Classes& classes = context.dataset.classes;
  if (context.settings.num_classes && classes.in_use() > *context.settings.num_classes) {
    report(findings, class_count, "{} give {}, and --num-classes gives {}", classes.origin,
           counted(classes.in_use(), "class"), *context.settings.num_classes);
  }
  for (const LabelSpread& spread : context.survey.labels) {
    check_class_spread(context, spread, "labels", findings);
    for (const SplitCounts& split : context.survey.splits) {
      if (spread.is_withheld(split.name))
        report(findings, unlabelled_split, "the test split has no labels").in(spread.column);
    }
  }
}

}  // namespace datavet
