#include "output/report/examples.hpp"

#include <algorithm>

#include "model/class_names.hpp"

namespace datavet {
namespace {

constexpr std::size_t usual_examples = 48;
/// Each class has an example as long as there are no more than this in all.
constexpr std::size_t most_examples = 360;

std::uint64_t key_of(std::uint64_t split, const Bar* bar) {
  if (bar == nullptr) return split;
  const std::uint64_t value = bar->name.empty() ? static_cast<std::uint64_t>(bar->number) : hash64(bar->name);
  return (split ^ hash64(bar->chart)) * 0x9e3779b97f4a7c15 + value;
}

}  // namespace

Examples::Group* Examples::group_of(std::uint64_t split, const Bar* bar) {
  constexpr std::size_t most_groups = 2000;
  const std::uint64_t key = key_of(split, bar);
  if (const auto known = positions_.find(key); known != positions_.end()) return &groups_[known->second];
  const bool is_class = bar != nullptr && bar->chart == charts::classes;
  // Many classes in the first split leave room for the later splits.
  if (groups_.size() >= (is_class ? most_groups / 2 : most_groups)) return nullptr;
  Group::Kind kind = bar == nullptr ? Group::Kind::split : Group::Kind::bar;
  if (is_class)
    kind =
        classes_seen_.insert(key_of(0, bar)).second ? Group::Kind::first_of_class : Group::Kind::class_in_further_split;
  positions_.emplace(key, groups_.size());
  return &groups_.emplace_back(Group{kind, key});
}

std::shared_ptr<const ShownSample> Examples::shown(const Sample& sample, std::span<const Bar> bars) const {
  constexpr std::size_t most_bars = 100;
  std::optional<Scene> scene = scene_of(sample, context_);
  if (!scene || scene->images.empty()) return nullptr;
  const std::uint64_t split = hash64(sample.split);
  ShownSample example{.scene = std::move(*scene), .groups = {split}};
  if (!sample.labels.empty() && !sample.labels.front().is_container()) example.label = sample.labels.front().text;
  for (const Bar& bar : bars) {
    const std::uint64_t key = key_of(split, &bar);
    if (example.bars.size() == most_bars || std::ranges::count(example.groups, key) > 0) continue;
    std::string name = bar.name.empty() ? std::to_string(bar.number) : std::string(bar.name);
    if (bar.chart == charts::classes && bar.name.empty())
      name = class_name({.kind = Value::Kind::integer, .integer = bar.number}, context_.dataset.classes);
    example.bars.emplace_back(bar.chart, std::move(name));
    example.groups.push_back(key);
  }
  return std::make_shared<const ShownSample>(std::move(example));
}

void Examples::offer(const Sample& sample, std::span<const Bar> bars) {
  constexpr std::size_t most_of_a_bar = 6;
  if (sample.images.empty() || !context_.settings.changed_since.empty()) return;
  // An image in a shard is found by reading up to it, so the early ones are the cheap ones.
  const ImageFile& image = sample.images.front();
  const bool goes_by_place = image.is_embedded() || context_.dataset.is_traced;
  const std::uint64_t rank = goes_by_place ? sample.index : image.content.low;
  const std::uint64_t split = hash64(sample.split);
  std::shared_ptr<const ShownSample> example;
  for (std::size_t i = 0; i <= bars.size(); ++i) {
    Group* group = group_of(split, i == 0 ? nullptr : &bars[i - 1]);
    if (group == nullptr) continue;
    auto& best = group->best;
    const std::size_t most = i == 0 ? usual_examples : most_of_a_bar;
    if (best.size() == most && rank >= best.back().first) continue;
    const auto place = std::ranges::lower_bound(best, rank, {}, [](const auto& entry) { return entry.first; });
    if (place != best.end() && place->first == rank) continue;
    if (!example) example = shown(sample, bars);
    if (!example) return;
    best.emplace(place, rank, example);
    best.resize(std::min(best.size(), most));
  }
}

std::vector<const ShownSample*> Examples::choose() const {
  std::vector<const Group*> groups;
  groups.reserve(groups_.size());
  for (const Group& group : groups_) groups.push_back(&group);
  std::ranges::stable_sort(groups, {}, &Group::kind);
  std::vector<const ShownSample*> chosen;
  std::unordered_map<std::uint64_t, std::size_t> counts;
  for (std::size_t round = 0; round < usual_examples; ++round) {
    for (const Group* group : groups) {
      if (chosen.size() >= (round == 0 ? most_examples : usual_examples)) return chosen;
      if (counts[group->key] > round) continue;
      const auto fresh = std::ranges::find_if(
          group->best, [&](const auto& entry) { return std::ranges::count(chosen, entry.second.get()) == 0; });
      if (fresh == group->best.end()) continue;
      chosen.push_back(fresh->second.get());
      for (const std::uint64_t key : chosen.back()->groups) ++counts[key];
    }
  }
  return chosen;
}

}  // namespace datavet
