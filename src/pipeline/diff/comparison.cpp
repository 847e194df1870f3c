#include "pipeline/diff/comparison.hpp"

#include <set>

#include "base/interrupt.hpp"
#include "base/text.hpp"
#include "judge/named_rules.hpp"
#include "pipeline/parallel.hpp"

namespace datavet::diff {
namespace {

/// A version that knows its classes only by their indices takes the names of the other.
std::string name_in_both(const std::string& name, const Table& table, const Table& other) {
  const auto index = table.class_list.empty() ? parse_integer(name) : std::nullopt;
  return index ? other.class_at(*index) : name;
}

/// The declared classes, or else those that are in use.
std::set<std::string> classes_of(const Table& table, const Table& other) {
  std::set<std::string> names(table.class_list.begin(), table.class_list.end());
  if (!names.empty()) return names;
  for (const Table::Split& split : table.splits) {
    for (const auto& [name, count] : split.classes) names.insert(name_in_both(name, table, other));
  }
  return names;
}

/// A converter numbers the categories of COCO by their places, so between layouts those count and not the ids.
std::map<std::string, std::int64_t> indices_of(const Table& table, const Table& other) {
  if (table.layout == other.layout) return table.class_indices;
  std::map<std::string, std::int64_t> places;
  for (const std::string& name : table.class_list) places.emplace(name, places.size());
  return places;
}

/// Notes are left out, and so are pointers, which say only what a checkout has fetched.
bool is_counted(const Table& table, const std::string& rule) {
  return table.severity(rule) >= Severity::warning && rule != lfs_pointer.id;
}

}  // namespace

std::vector<std::string> EventCounts::phrases() const {
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (counts.at(i) > 0) texts.push_back(fmt::format("{} {}", grouped(counts.at(i)), event_names.at(i)));
  }
  return texts;
}

std::vector<std::string> Change::event_words() const {
  std::vector<std::string> words;
  for (std::size_t i = 0; i < event_names.size(); ++i) {
    if (has(static_cast<Event>(i))) words.emplace_back(event_names.at(i));
  }
  return words;
}

Comparison::Comparison(const Table& old, const Table& now, unsigned jobs)
    : before(old),
      after(now),
      partners(match(old, now, jobs)),
      old_splits_(split_names(old, now)),
      new_splits_(split_names(now, old)) {
  count_splits();
  compare_samples(jobs);
  compare_classes();
  compare_findings();
}

bool Comparison::has_differences() const {
  return !changes.empty() || !classes.added.empty() || !classes.removed.empty() || !classes.renumbered.empty();
}

void Comparison::count_splits() {
  const auto count = [&](const Table& table, const Table& other, const std::vector<std::string>& names,
                         std::uint64_t BeforeAndAfter::*side) {
    for (std::size_t i = 0; i < names.size(); ++i) {
      SplitChange& split = splits[names[i]];
      split.samples.*side += table.splits[i].samples;
      for (const auto& [name, samples] : table.splits[i].classes)
        split.classes[name_in_both(name, table, other)].*side += samples;
    }
  };
  count(before, after, old_splits_, &BeforeAndAfter::before);
  count(after, before, new_splits_, &BeforeAndAfter::after);
}

void Comparison::add(const Change& change, const TargetChange& targets) {
  if (change.events == 0) return;
  changes.push_back(change);
  const std::string* from = change.before == no_sample ? nullptr : &old_splits_[before.entries[change.before].split];
  const std::string* to = change.after == no_sample ? nullptr : &new_splits_[after.entries[change.after].split];
  SplitChange& split = splits[to != nullptr ? *to : *from];
  for (std::size_t i = 0; i < event_names.size(); ++i) {
    const auto event = static_cast<Event>(i);
    events[event] += change.has(event) ? 1 : 0;
    split.events[event] += change.has(event) ? 1 : 0;
  }
  if (from != nullptr && to != nullptr && change.has(Event::moved)) {
    ++split.moved_from[*from];
    ++splits[*from].moved_to[*to];
    ++splits[*from].events[Event::moved];
  }
  for (const auto& pair : targets.classes) ++relabellings[pair];
  for (const std::string_view part : targets.parts) ++changed_parts[part];
  boxes.added += targets.boxes.added;
  boxes.removed += targets.boxes.removed;
  boxes.moved += targets.boxes.moved;
  boxes.relabelled += targets.boxes.relabelled;
}

void Comparison::compare_samples(unsigned jobs) {
  const auto compare = [&](std::uint32_t sample) {
    std::pair<Change, TargetChange> result{{partners.of_after[sample], sample}, {}};
    auto& [change, targets] = result;
    if (change.before == no_sample) {
      change.add(Event::added);
      return result;
    }
    const Table::Entry& was = before.entries[change.before];
    const Table::Entry& is = after.entries[sample];
    if (was.targets != is.targets) targets = compare_targets(before, change.before, after, sample);
    if (!targets.parts.empty()) change.add(Event::relabelled);
    if (old_splits_[was.split] != new_splits_[is.split]) change.add(Event::moved);
    if (was.content != is.content) change.add(Event::edited);
    const bool have_names = was.naming == is.naming && is.naming != Table::Entry::Naming::none;
    if (change.events == 0 && have_names && was.name != is.name) change.add(Event::renamed);
    return result;
  };
  constexpr std::size_t batch = 1024;
  const std::size_t count = after.entries.size();
  std::vector<std::vector<std::pair<Change, TargetChange>>> slots(std::size_t{2} * jobs);
  const auto compare_batch = [&](std::size_t number) {
    throw_if_interrupted();
    auto& results = slots[number % slots.size()];
    results.clear();
    for (std::size_t sample = number * batch; sample < std::min(count, (number + 1) * batch); ++sample)
      results.push_back(compare(sample));
  };
  for_each_in_order((count + batch - 1) / batch, jobs, slots.size(), compare_batch, [&](std::size_t number) {
    for (const auto& [change, targets] : slots[number % slots.size()]) add(change, targets);
  });
  for (std::uint32_t sample = 0; sample < before.entries.size(); ++sample) {
    if (partners.of_before[sample] != no_sample) continue;
    Change change{.before = sample};
    change.add(Event::removed);
    add(change, {});
  }
}

void Comparison::compare_classes() {
  const std::set<std::string> old = classes_of(before, after);
  const std::set<std::string> now = classes_of(after, before);
  std::ranges::set_difference(now, old, std::back_inserter(classes.added));
  std::ranges::set_difference(old, now, std::back_inserter(classes.removed));
  const auto old_indices = indices_of(before, after);
  for (const auto& [name, index] : indices_of(after, before)) {
    const auto was = old_indices.find(name);
    if (was != old_indices.end() && was->second != index) classes.renumbered.push_back({name, was->second, index});
  }
  std::ranges::sort(classes.renumbered, {}, &ClassChange::Renumbered::before);
}

void Comparison::compare_findings() {
  const auto partner_has = [](const Table& table, std::uint32_t partner, const std::string& rule) {
    return partner != no_sample && is_counted(table, rule) && std::ranges::count(table.rules_of(partner), rule) > 0;
  };
  for (std::size_t sample = 0; sample < after.entries.size(); ++sample) {
    for (const std::string& rule : after.rules_of(sample)) {
      if (!is_counted(after, rule)) continue;
      ++(partner_has(before, partners.of_after[sample], rule) ? findings[rule].as_before : findings[rule].fresh);
    }
  }
  for (std::size_t sample = 0; sample < before.entries.size(); ++sample) {
    for (const std::string& rule : before.rules_of(sample)) {
      if (is_counted(before, rule) && !partner_has(after, partners.of_before[sample], rule)) ++findings[rule].cured;
    }
  }
  std::map<std::string, BeforeAndAfter> of_dataset;
  for (const auto& [rule, count] : before.findings_of_dataset) {
    if (is_counted(before, rule)) of_dataset[rule].before = count;
  }
  for (const auto& [rule, count] : after.findings_of_dataset) {
    if (is_counted(after, rule)) of_dataset[rule].after = count;
  }
  for (const auto& [rule, counts] : of_dataset) {
    const std::uint64_t kept = std::min(counts.before, counts.after);
    findings[rule].as_before += kept;
    findings[rule].fresh += counts.after - kept;
    findings[rule].cured += counts.before - kept;
  }
}

}  // namespace datavet::diff
