#include "pipeline/diff/describe.hpp"

#include <span>

#include "base/text.hpp"

namespace datavet::diff {
namespace {

struct Row {
  std::string name;
  std::string before;
  std::string after;
  std::string remark;
  bool is_class = false;
};

std::uint64_t distance(const BeforeAndAfter& count) {
  return std::max(count.before, count.after) - std::min(count.before, count.after);
}

void add_class_rows(const SplitChange& split, std::vector<Row>& rows) {
  constexpr std::size_t most_classes = 5;
  std::vector<std::pair<std::string, BeforeAndAfter>> changed;
  std::ranges::copy_if(split.classes, std::back_inserter(changed),
                       [](const auto& entry) { return distance(entry.second) > 0; });
  std::ranges::stable_sort(changed, std::greater(), [](const auto& entry) { return distance(entry.second); });
  for (const auto& [name, count] : std::span(changed).first(std::min(changed.size(), most_classes)))
    rows.push_back({name, grouped(count.before), grouped(count.after), "", true});
  if (changed.size() > most_classes)
    rows.push_back({.name = fmt::format("and {} more", grouped(changed.size() - most_classes)), .is_class = true});
}

std::vector<Row> rows_of(const Comparison& comparison) {
  constexpr std::size_t most_splits = 12;
  std::vector<std::pair<std::string, const SplitChange*>> splits;
  splits.reserve(comparison.splits.size());
  for (const auto& [name, split] : comparison.splits) splits.emplace_back(name, &split);
  const bool are_many = splits.size() > most_splits;
  std::ranges::stable_sort(splits, std::greater(), [&](const auto& split) {
    return std::tuple(are_many && !split.second->events.phrases().empty(), split.first == "train",
                      split.first == "validation");
  });
  std::vector<Row> rows;
  for (const auto& [name, split] : std::span(splits).first(std::min(splits.size(), most_splits))) {
    rows.push_back(
        {name, grouped(split->samples.before), grouped(split->samples.after), join(events_in(*split), ", ")});
    add_class_rows(*split, rows);
  }
  if (are_many) rows.push_back({.name = "and " + counted(splits.size() - most_splits, "more split")});
  return rows;
}

std::string class_or_none(const std::string& name) { return name.empty() ? "no class" : quote(name); }

void add_relabellings(const Comparison& comparison, std::vector<std::string>& sentences) {
  std::vector<std::pair<std::pair<std::string, std::string>, std::uint64_t>> commonest(comparison.relabellings.begin(),
                                                                                       comparison.relabellings.end());
  std::ranges::stable_sort(commonest, std::greater(), [](const auto& entry) { return entry.second; });
  std::vector<std::string> phrases;
  phrases.reserve(commonest.size());
  for (const auto& [classes, count] : commonest)
    phrases.push_back(
        fmt::format("{} from {} to {}", grouped(count), class_or_none(classes.first), class_or_none(classes.second)));
  if (!phrases.empty()) sentences.push_back(fmt::format("Labels changed: {}.", listed(phrases)));

  const auto say = [&](std::string_view part, std::string_view what) {
    const auto count = comparison.changed_parts.find(part);
    if (count != comparison.changed_parts.end())
      sentences.push_back(fmt::format("{} changed in {}.", what, counted(count->second, "sample")));
  };
  if (phrases.empty()) say("label", "The label");
  say("text", "The text");
  say("mask", "The mask");
  say("details", comparison.after.boxes > 0 ? "Polygons or keypoints" : "The conversation");
}

void add_classes(const ClassChange& classes, std::vector<std::string>& sentences) {
  if (!classes.added.empty()) sentences.push_back(fmt::format("Classes added: {}.", listed(quote_each(classes.added))));
  if (!classes.removed.empty())
    sentences.push_back(fmt::format("Classes removed: {}.", listed(quote_each(classes.removed))));
  if (!classes.renumbered.empty())
    sentences.push_back(
        fmt::format("Classes renumbered: {}. Old checkpoints no longer fit.", listed(renumberings(classes))));
}

FindingChange total_of(const std::map<std::string, FindingChange>& findings) {
  FindingChange total;
  for (const auto& [rule, change] : findings) {
    total.fresh += change.fresh;
    total.cured += change.cured;
    total.as_before += change.as_before;
  }
  return total;
}

std::string about_findings(const std::map<std::string, FindingChange>& findings) {
  const FindingChange total = total_of(findings);
  const auto rules_with = [&](std::uint64_t FindingChange::*count) {
    std::vector<std::string> rules;
    for (const auto& [rule, change] : findings) {
      if (change.*count > 0) rules.push_back(rule);
    }
    return rules.empty() ? "" : fmt::format(" ({})", listed(rules, 3));
  };
  return fmt::format("Errors and warnings: {} new{}, {} cured{}, {} as before.", grouped(total.fresh),
                     rules_with(&FindingChange::fresh), grouped(total.cured), rules_with(&FindingChange::cured),
                     grouped(total.as_before));
}

std::vector<std::string> sentences_of(const Comparison& comparison) {
  const Table& before = comparison.before;
  const Table& after = comparison.after;
  std::vector<std::string> sentences{
      comparison.changes.empty()
          ? "No sample differs."
          : fmt::format("Samples: {}.", listed(comparison.events.phrases(), event_names.size()))};
  add_relabellings(comparison, sentences);
  if (const BoxCounts& boxes = comparison.boxes; boxes.all() > 0 || before.boxes != after.boxes) {
    sentences.push_back(fmt::format("Boxes: {} before and {} after.", grouped(before.boxes), grouped(after.boxes)));
    if (boxes.all() > 0) {
      sentences.back() +=
          fmt::format(" In the samples that stayed, {} added, {} removed, {} moved and {} relabelled.",
                      grouped(boxes.added), grouped(boxes.removed), grouped(boxes.moved), grouped(boxes.relabelled));
    }
  }
  add_classes(comparison.classes, sentences);
  sentences.push_back(about_findings(comparison.findings));
  if (before.layout != after.layout) {
    sentences.push_back(fmt::format(
        "The layout was {} and is {}.{}", before.layout, after.layout,
        after.boxes > 0 ? " Polygons were compared only by their bounds, and keypoints were not compared." : ""));
  }
  return sentences;
}

std::string counts_json(const BeforeAndAfter& count) {
  return JsonObject().value("before", count.before).value("after", count.after).json();
}

void add_events(const EventCounts& events, JsonObject& object) {
  for (std::size_t i = 0; i < event_names.size(); ++i) object.value(event_names.at(i), events.counts.at(i));
}

std::string splits_json(const Comparison& comparison) {
  JsonObject splits;
  for (const auto& [name, split] : comparison.splits) {
    JsonObject classes;
    for (const auto& [label, count] : split.classes) classes.raw(label, counts_json(count));
    JsonObject object;
    object.value("before", split.samples.before).value("after", split.samples.after);
    add_events(split.events, object);
    splits.raw(name, object.raw("classes", classes.json()).json());
  }
  return splits.json();
}

std::string classes_json(const ClassChange& classes) {
  std::vector<std::string> names;
  JsonObject indices;
  for (const auto& [name, before, after] : classes.renumbered) {
    names.push_back(name);
    indices.raw(name, JsonObject().value("before", before).value("after", after).json());
  }
  return JsonObject()
      .texts("added", classes.added)
      .texts("removed", classes.removed)
      .texts("renumbered", names)
      .raw("indices", indices.json())
      .json();
}

JsonObject findings_json(const FindingChange& change) {
  return JsonObject().value("new", change.fresh).value("cured", change.cured).value("as_before", change.as_before);
}

std::string side_json(const Table& table, std::uint32_t sample) {
  if (sample == no_sample) return "null";
  const std::string text = table.line(sample);
  const Line line = Line::of(text);
  JsonObject object;
  object.raw("id", line.id).raw("split", line.split);
  if (!line.path.empty()) object.raw("path", line.path);
  if (!line.label.empty()) object.raw("label", line.label);
  return object.json();
}

}  // namespace

std::vector<std::string> renumberings(const ClassChange& classes) {
  std::vector<std::string> phrases;
  phrases.reserve(classes.renumbered.size());
  for (const auto& [name, before, after] : classes.renumbered)
    phrases.push_back(fmt::format("{} from {} to {}", quote(name), before, after));
  return phrases;
}

std::vector<std::string> events_in(const SplitChange& split) {
  EventCounts others = split.events;
  others[Event::moved] = 0;
  std::vector<std::string> phrases = others.phrases();
  for (const auto& [name, count] : split.moved_from)
    phrases.push_back(fmt::format("{} moved from {}", grouped(count), name));
  for (const auto& [name, count] : split.moved_to)
    phrases.push_back(fmt::format("{} moved to {}", grouped(count), name));
  return phrases;
}

std::vector<std::string> as_lines(const Comparison& comparison) {
  constexpr std::size_t widest_name = 40;
  std::vector<Row> rows = rows_of(comparison);
  rows.insert(rows.begin(), {"", "before", "after"});
  std::size_t name_width = 0;
  std::size_t number_width = 0;
  for (Row& row : rows) {
    row.name = (row.is_class ? "  " : "") + printable(row.name);
    name_width = std::max(name_width, std::min(row.name.size(), widest_name));
    number_width = std::max({number_width, row.before.size(), row.after.size()});
  }
  std::vector<std::string> lines;
  for (const Row& row : rows) {
    std::string line = fmt::format(" {0:<{4}}  {1:>{5}}  {2:>{5}}   {3}", row.name, row.before, row.after, row.remark,
                                   name_width, number_width);
    line.erase(line.find_last_not_of(' ') + 1);
    lines.push_back(std::move(line));
  }
  std::ranges::move(sentences_of(comparison), std::back_inserter(lines));
  return lines;
}

std::string as_markdown(const Comparison& comparison) {
  std::string text = "| Split | Class | Before | After | |\n|---|---|--:|--:|---|\n";
  for (const Row& row : rows_of(comparison)) {
    const std::string name = datavet::as_markdown(row.name);
    text += fmt::format("| {} | {} | {} | {} | {} |\n", row.is_class ? "" : name, row.is_class ? name : "", row.before,
                        row.after, datavet::as_markdown(row.remark));
  }
  text += "\n";
  for (const std::string& sentence : sentences_of(comparison)) text += "- " + datavet::as_markdown(sentence) + "\n";
  return text + "\n";
}

void add_as_json(const Comparison& comparison, JsonObject& object) {
  object.value("before", comparison.before.entries.size()).value("after", comparison.after.entries.size());
  add_events(comparison.events, object);
  object.raw("classes", classes_json(comparison.classes)).raw("splits", splits_json(comparison));
  std::vector<std::string> labels;
  labels.reserve(comparison.relabellings.size());
  for (const auto& [classes, count] : comparison.relabellings)
    labels.push_back(JsonObject().text("from", classes.first).text("to", classes.second).value("count", count).json());
  JsonObject boxes;
  boxes.value("before", comparison.before.boxes).value("after", comparison.after.boxes);
  boxes.value("added", comparison.boxes.added).value("removed", comparison.boxes.removed);
  boxes.value("moved", comparison.boxes.moved).value("relabelled", comparison.boxes.relabelled);
  JsonObject rules;
  for (const auto& [rule, change] : comparison.findings) rules.raw(rule, findings_json(change).json());
  object.list("labels", labels).raw("boxes", boxes.json());
  object.raw("findings", findings_json(total_of(comparison.findings)).raw("rules", rules.json()).json());
}

void write_changes(const Comparison& comparison, const std::string& path) {
  BufferedFile file(File::create(path));
  for (const Change& change : comparison.changes) {
    JsonObject object;
    object.texts("events", change.event_words()).raw("before", side_json(comparison.before, change.before));
    file.write(object.raw("after", side_json(comparison.after, change.after)).line());
  }
  file.close();
}

}  // namespace datavet::diff
