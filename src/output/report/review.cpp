#include "output/report/review.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <span>

#include "base/json_text.hpp"
#include "model/class_names.hpp"

namespace datavet {
namespace {

std::string example_json(const Example& example, const Gallery& gallery) {
  JsonObject object;
  object.text("path", printable(example.ref.path)).text_if_any("label", example.label);
  if (const auto image = gallery.find(example.content)) object.value("picture", *image);
  if (const auto& part = example.part)
    object.raw("boxes",
               fmt::format("[[{:.4g}, {:.4g}, {:.4g}, {:.4g}, true]]", (*part)[0], (*part)[1], (*part)[2], (*part)[3]));
  return object.json();
}

/// The classes that a person can choose from.
std::vector<std::string> classes_in(const LabelStats& stats, const Classes& classes) {
  constexpr std::size_t most_bytes = 100'000;
  if (stats.kind != LabelKind::index && stats.kind != LabelKind::name) return {};
  std::set<std::string> names(classes.names.begin(), classes.names.end());
  for (const auto& [id, category] : classes.by_id) names.insert(category.name);
  if (names.empty()) {
    for (const auto& [index, count] : stats.values)
      names.insert(class_name({.kind = Value::Kind::integer, .integer = index}, classes));
    for (const auto& [name, count] : stats.names) names.insert(name);
  }
  std::vector<std::string> listed;
  std::size_t bytes = 0;
  for (const std::string& name : names) {
    bytes += name.size() + 4;
    if (!name.empty() && bytes <= most_bytes) listed.push_back(name);
  }
  return listed;
}

/// A new file of decisions must hold the earlier keeps too, or their findings would come back.
std::vector<std::string> earlier_keeps(const Decisions& decisions) {
  constexpr std::array subjects{"label", "outlier", "copy"};
  std::vector<std::string> kept;
  for (const auto& [key, decision] : decisions.by_path) {
    // A label that a person has chosen is one that they keep.
    const bool is_settled =
        decision.action == Decision::Action::relabel && decision.content && decision.about != Decision::About::copy;
    if (decision.action != Decision::Action::keep && !is_settled) continue;
    JsonObject object;
    object.text("action", "keep")
        .text("about", subjects.at(static_cast<std::size_t>(decision.about)))
        .text("path", decision.path);
    if (decision.split) object.text("split", *decision.split);
    if (decision.content) object.text("content", to_hex(*decision.content));
    kept.push_back(
        object.text_if_any("box", decision.box).text_if_any("was", is_settled ? decision.label : decision.was).json());
  }
  return kept;
}

}  // namespace

void Review::add_reported(const Finding& finding, const Sample* sample) {
  if (sample == nullptr) return;
  for (auto [entry, end] = guesses_.equal_range(sample->index); entry != end; ++entry) {
    const Guess& guess = entry->second;
    const bool is_same =
        guess.rule == finding.rule && guess.field == finding.field && (guess.line == 0 || guess.line == finding.line);
    // Annotations may share their field and line, and each has a finding.
    const auto recent = std::span(suspects_).last(std::min(suspects_.size(), guesses_.count(sample->index)));
    if (!is_same || std::ranges::count(recent, &guess, &Suspect::guess) > 0) continue;
    suspects_.push_back({&guess, sample->split});
    return;
  }
}

void Review::choose(Gallery& gallery) {
  count_ = suspects_.size();
  std::ranges::stable_sort(suspects_, std::greater(), [](const Suspect& suspect) {
    return std::pair(!suspect.guess->suggested.empty(), suspect.guess->score);
  });
  // Many wrong labels must not crowd out the outliers, which come last.
  const auto outliers =
      std::ranges::find_if(suspects_, [](const Suspect& suspect) { return suspect.guess->suggested.empty(); });
  const std::ptrdiff_t room =
      std::ptrdiff_t{most_suspects} - std::min<std::ptrdiff_t>(suspects_.end() - outliers, most_suspects / 5);
  if (outliers - suspects_.begin() > room) suspects_.erase(suspects_.begin() + room, outliers);
  suspects_.resize(std::min(suspects_.size(), most_suspects));
  for (const Suspect& suspect : suspects_)
    gallery.add_thumbnail({suspect.guess->suspect.ref, suspect.guess->suspect.content});
  for (const Suspect& suspect : suspects_) {
    for (const Example& neighbour : suspect.guess->neighbours)
      gallery.add_thumbnail({neighbour.ref, neighbour.content});
  }
}

std::string Review::json(const Gallery& gallery) const {
  std::vector<std::string> suspects;
  for (const auto& [guess, split] : suspects_) {
    std::vector<std::string> neighbours;
    neighbours.reserve(guess->neighbours.size());
    for (const Example& neighbour : guess->neighbours) neighbours.push_back(example_json(neighbour, gallery));
    JsonObject object;
    object.raw("identity", identity_json(guess->suspect.ref.path, split, guess->suspect.content))
        .text_if_any("box", guess->box);
    object.raw("image", example_json(guess->suspect, gallery))
        .raw("score", fmt::format("{:.2f}", guess->score))
        .text_if_any("suggested", guess->suggested)
        .list("neighbours", neighbours);
    suspects.push_back(object.json());
  }
  const Survey& survey = context_.survey;
  const Classes& classes = context_.dataset.classes;
  JsonObject object;
  object.value("format_version", Decisions::format_version).value("count", count_).list("suspects", suspects);
  object.texts("image_classes",
               survey.labels.empty() ? std::vector<std::string>() : classes_in(survey.labels.front(), classes));
  object.texts("box_classes", classes_in(survey.categories, classes));
  return object.list("earlier", earlier_keeps(context_.settings.decisions)).json();
}

std::string identity_json(const std::string& path, const std::string& split, const Digest& content) {
  return JsonObject().text("path", path).text("split", split).text("content", to_hex(content)).json();
}

}  // namespace datavet
