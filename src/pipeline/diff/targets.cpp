#include "pipeline/diff/targets.hpp"

#include <deque>

#include "base/text.hpp"

namespace datavet::diff {
namespace {

bool borrows_names(const Table& table, const Table& other) {
  return table.class_list.empty() && !other.class_list.empty();
}

std::string class_of(const Value& label, const Table& table, const Table& other) {
  if (label.is(Value::Kind::integer) && borrows_names(table, other)) return other.class_at(label.integer);
  return label.is_missing() ? "" : label.text;
}

std::string label_of(std::string_view json, const Table& table, const Table& other) {
  if (!table.labels_are_classes) return std::string(json);
  const Value label = value_of(json);
  if (!label.is(Value::Kind::list)) return class_of(label, table, other);
  std::vector<std::string> names;
  names.reserve(label.items.size());
  for (const Value& item : label.items) names.push_back(class_of(item, table, other));
  std::ranges::sort(names);
  return join(names, ", ");
}

/// A table may hold a number in 32 bits that a text file gives in decimals.
bool are_same_numbers(const Value& first, const Value& second) {
  if (first.is_number() && second.is_number()) {
    const bool are_whole = first.is(Value::Kind::integer) && second.is(Value::Kind::integer);
    return are_whole ? first.integer == second.integer
                     : static_cast<float>(first.number) == static_cast<float>(second.number);
  }
  if (first.kind != second.kind) return false;
  return first.is_container() ? std::ranges::equal(first.items, second.items, are_same_numbers)
                              : first.text == second.text;
}

bool are_same_values(std::string_view first, std::string_view second) {
  return first == second || are_same_numbers(value_of(first), value_of(second));
}

/// The order of several captions does not count.
std::vector<std::string> sorted_texts(std::string_view json) {
  const Value text = value_of(json);
  std::vector<std::string> texts;
  if (text.is_text()) texts.emplace_back(trim(text.text));
  for (const Value& item : text.items) texts.emplace_back(item.is_container() ? item.span.of(json) : trim(item.text));
  std::ranges::sort(texts);
  return texts;
}

double shared_area(const Corners& first, const Corners& second) {
  const double width = std::min(first.right, second.right) - std::max(first.left, second.left);
  const double height = std::min(first.bottom, second.bottom) - std::max(first.top, second.top);
  return std::max(width, 0.0) * std::max(height, 0.0);
}

double overlap(const Corners& first, const Corners& second) {
  const double shared = shared_area(first, second);
  return shared > 0 ? shared / (shared_area(first, first) + shared_area(second, second) - shared) : 0;
}

/// Takes pairs of boxes out of two lists that are sorted by their left edges.
class BoxPairs {
 public:
  BoxPairs(std::vector<Box> old, const std::vector<Box>& now) : old_(std::move(old)), now_(now.begin(), now.end()) {
    std::ranges::sort(old_, {}, left_of);
    std::ranges::sort(now_, {}, left_of);
  }

  /// Pairs each old box with the new one that has the highest score above 0, among those whose left edge is in reach.
  template <class Score>
  std::vector<std::pair<Box, Box>> take(double reach, Score score) {
    // This keeps an image with very many boxes from taking quadratic time.
    constexpr std::ptrdiff_t most_tried = 2000;
    std::vector<std::pair<Box, Box>> pairs;
    std::vector<Box> unpaired;
    for (Box& box : old_) {
      const auto first = std::ranges::lower_bound(now_, left_of(box) - reach, {}, left_of);
      auto best = now_.end();
      double highest = 0;
      for (auto other = first;
           other != now_.end() && other - first < most_tried && left_of(*other) <= left_of(box) + reach; ++other) {
        const double points = score(box, *other);
        if (points > highest) best = other;
        highest = std::max(highest, points);
      }
      if (best == now_.end()) {
        unpaired.push_back(std::move(box));
      } else {
        pairs.emplace_back(std::move(box), std::move(*best));
        now_.erase(best);
      }
    }
    old_ = std::move(unpaired);
    return pairs;
  }

  [[nodiscard]] std::size_t old_left() const { return old_.size(); }
  [[nodiscard]] std::size_t new_left() const { return now_.size(); }

 private:
  static double left_of(const Box& box) { return box.corners.left; }

  std::vector<Box> old_;
  std::deque<Box> now_;
};

/// `slack` is how far an edge may be from where it was, across and down.
void compare_boxes(const Targets& old, const Targets& now, std::pair<double, double> slack, TargetChange& change) {
  const auto closeness = [&](const Box& first, const Box& second) {
    const Corners& a = first.corners;
    const Corners& b = second.corners;
    const double across = std::max(std::abs(a.left - b.left), std::abs(a.right - b.right)) / slack.first;
    const double down = std::max(std::abs(a.top - b.top), std::abs(a.bottom - b.bottom)) / slack.second;
    return 1 - std::max(across, down);
  };
  BoxPairs boxes(old.boxes, now.boxes);
  boxes.take(slack.first, [&](const Box& a, const Box& b) { return a.label == b.label ? closeness(a, b) : 0; });
  for (const auto& [was, is] : boxes.take(slack.first, closeness)) {
    ++change.boxes.relabelled;
    change.classes.emplace_back(was.label, is.label);
  }
  change.boxes.moved =
      boxes.take(1, [](const Box& a, const Box& b) { return a.label == b.label ? overlap(a.corners, b.corners) : 0; })
          .size();
  change.boxes.removed = boxes.old_left();
  change.boxes.added = boxes.new_left();
}

}  // namespace

Targets::Targets(const Line& line, const Table& table, const Table& other) : label(label_of(line.label, table, other)) {
  const Value places = value_of(line.boxes);
  const Value classes = value_of(line.box_labels);
  for (std::size_t i = 0; i < std::min(places.items.size(), classes.items.size()); ++i) {
    Box& box = boxes.emplace_back(Box{.label = class_of(classes.items[i], table, other)});
    const std::vector<Value>& edges = places.items[i].items;
    const auto is_finite = [](const Value& edge) { return edge.is_number() && std::isfinite(edge.number); };
    if (edges.size() == 4 && std::ranges::all_of(edges, is_finite))
      box.corners = {edges[0].number, edges[1].number, edges[2].number, edges[3].number};
  }
}

TargetChange compare_targets(const Table& before, std::size_t old, const Table& after, std::size_t now) {
  const std::string old_text = before.line(old);
  const std::string new_text = after.line(now);
  const Line was = Line::of(old_text);
  const Line is = Line::of(new_text, true);
  const Targets old_targets(was, before, after);
  const Targets new_targets(is, after, before);
  const bool is_same_layout = before.layout == after.layout;

  TargetChange change;
  const bool are_classes = before.labels_are_classes && after.labels_are_classes;
  const bool is_same_label =
      are_classes ? old_targets.label == new_targets.label : are_same_values(was.label, is.label);
  if (are_classes && !is_same_label) change.classes.emplace_back(old_targets.label, new_targets.label);
  if (!is_same_label || !are_same_values(was.other_labels, is.other_labels)) change.parts.emplace_back("label");
  if (was.text != is.text && sorted_texts(was.text) != sorted_texts(is.text)) change.parts.emplace_back("text");

  // A conversion may round to whole pixels, or count them from 1. The file rounds to a hundred-thousandth.
  const auto slack_for = [&](std::string_view side) {
    constexpr double usual_side = 1000;
    return (is_same_layout ? 0.25 : 1.01) / std::max(parse_real(side).value_or(usual_side), 1.0) + 2e-5;
  };
  compare_boxes(old_targets, new_targets, {slack_for(is.width), slack_for(is.height)}, change);
  if (change.boxes.all() > 0) change.parts.emplace_back("boxes");
  if (was.mask_content != is.mask_content) change.parts.emplace_back("mask");
  // Another layout writes the same polygon with other numbers.
  const bool can_compare_details = is_same_layout || (was.boxes.empty() && is.boxes.empty());
  if (can_compare_details && was.details != is.details) change.parts.emplace_back("details");
  return change;
}

}  // namespace datavet::diff
