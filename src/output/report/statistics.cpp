#include "output/report/statistics.hpp"

#include <bit>

#include "base/json_text.hpp"
#include "judge/checks.hpp"

namespace datavet {
namespace {

using Counts = Statistics::Counts;

std::string stats_json(const Counts& counts) {
  std::uint64_t total = 0;
  double sum = 0;
  for (const auto& [value, count] : counts) {
    total += count;
    sum += static_cast<double>(value) * static_cast<double>(count);
  }
  std::uint64_t median = 0;
  std::uint64_t lower = 0;
  Counts by_power;
  for (const auto& [value, count] : counts) {
    if (2 * lower < total) median = value;
    lower += count;
    by_power[std::bit_floor(value)] += count;
  }
  JsonObject histogram;
  for (const auto& [from, count] : by_power) histogram.value(std::to_string(from), count);
  return JsonObject()
      .value("min", counts.begin()->first)
      .value("median", median)
      .raw("mean", fmt::format("{:.2f}", sum / static_cast<double>(total)))
      .value("max", counts.rbegin()->first)
      .raw("histogram", histogram.json())
      .json();
}

/// The lowest ratio of each range, and its key.
constexpr std::array<std::pair<double, std::string_view>, Statistics::Ratios().size()> ratio_ranges{
    {{0, "0-0.5"}, {0.5, "0.5-0.9"}, {0.9, "0.9-1.1"}, {1.1, "1.1-1.5"}, {1.5, "1.5-2"}, {2, "2+"}}};

void add_ratios(JsonObject& object, std::string_view key, const Statistics::Ratios& ratios) {
  if (ratios == Statistics::Ratios()) return;
  JsonObject counts;
  for (std::size_t i = 0; i < ratios.size(); ++i) {
    if (ratios[i] > 0) counts.value(ratio_ranges[i].second, ratios[i]);
  }
  object.raw(key, counts.json());
}

std::vector<std::pair<std::string, std::uint64_t>> commonest_first(const std::map<std::string, std::uint64_t>& counts) {
  std::vector<std::pair<std::string, std::uint64_t>> sorted(counts.begin(), counts.end());
  std::ranges::stable_sort(sorted, std::greater(), [](const auto& entry) { return entry.second; });
  return sorted;
}

std::uint64_t characters_in(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
}

}  // namespace

bool Statistics::stands_for_image(Split& split, const Sample& sample) const {
  const Dataset& dataset = context_.dataset;
  if (!dataset.files_share_images || dataset.index_files.size() < 2 || sample.images.empty()) return true;
  const bool is_of_captions = sample.annotations.empty() && !sample.texts.empty();
  return !is_of_captions && split.counted_images.insert(hash64(sample.images.front().path)).second;
}

void Statistics::count_value(Counts& counts, std::string_view chart, std::uint64_t value) {
  ++counts[value];
  bars_.push_back({chart, static_cast<std::int64_t>(std::bit_floor(value))});
}

void Statistics::count_ratio(Ratios& ratios, std::string_view chart, double width, double height) {
  std::size_t range = ratios.size() - 1;
  while (range > 0 && width < ratio_ranges[range].first * height) --range;
  ++ratios[range];
  bars_.push_back({chart, 0, ratio_ranges[range].second});
}

void Statistics::add_classes(Split& split, const Sample& sample) {
  const auto count_index = [&](std::int64_t index) {
    ++split.by_index[index];
    bars_.push_back({charts::classes, index});
  };
  const auto count = [&](const Value& label) {
    if (const auto index = label.whole_number()) {
      if (*index >= 0 && !is_ignored(context_.settings, *index)) count_index(*index);
    } else if (label.is_text() || label.is(Value::Kind::boolean)) {
      ++split.by_name[label.text];
      bars_.push_back({charts::classes, 0, label.text});
    }
  };
  for (const Annotation& annotation : sample.annotations) count(annotation.category);
  for (const ImageFile& image : sample.images) {
    const ColourMap& colours = context_.dataset.colours;
    if (!image.is_mask || (image.facts.histogram.coloured && !colours.applies_to(image.facts))) continue;
    for (const image::ValueCount& value : image.facts.histogram.values) {
      const auto index = colours.class_of(image.facts, value.value);
      if (index && !is_ignored(context_.settings, *index)) count_index(*index);
    }
  }
  if (sample.labels.empty()) return;
  const Value& label = sample.labels.front();
  switch (context_.survey.labels.front().kind) {
    case LabelKind::index:
    case LabelKind::name:
    case LabelKind::flag: return count(label);
    case LabelKind::indices:
    case LabelKind::names: std::ranges::for_each(label.items, count); return;
    case LabelKind::multi_hot:
      for (std::int64_t at = 0; at < std::ssize(label.items); ++at) {
        if (label.items[at].number > 0) count_index(at);
      }
      return;
    default: return;
  }
}

void Statistics::add_image(Split& split, const image::Facts& facts) {
  ++split.formats[facts.format];
  ++split.widths[facts.width];
  ++split.heights[facts.height];
  count_value(split.shorter_sides, charts::shorter_side, std::min(facts.width, facts.height));
  const bool is_turned = facts.orientation >= 5;
  count_ratio(split.aspect_ratios, charts::aspect_ratios, is_turned ? facts.height : facts.width,
              is_turned ? facts.width : facts.height);
  // Skip images with more than 8 bits, because each loader scales their values differently.
  if (!facts.look.measured || facts.bits > 8) return;
  ++split.measured;
  const std::array channels{facts.look.red, facts.look.green, facts.look.blue};
  for (std::size_t i = 0; i < channels.size(); ++i) {
    const double mean = channels[i].mean / 255.0;
    const double deviation = channels[i].deviation / 255.0;
    split.means[i] += mean;
    split.squares[i] += mean * mean + deviation * deviation;
  }
}

void Statistics::add_boxes(Split& split, const Sample& sample, const image::Facts& facts) {
  constexpr double largest_side = 1e6;
  const BoxFormat format = context_.survey.boxes.format;
  double across = is_in_pixels(format) ? 1 : facts.width;
  double down = is_in_pixels(format) ? 1 : facts.height;
  if (facts.orientation >= 5) std::swap(across, down);
  for (const Annotation& annotation : sample.annotations) {
    if (annotation.box.empty()) continue;
    const Corners box = corners_of(annotation.box, format);
    const double width = (box.right - box.left) * across;
    const double height = (box.bottom - box.top) * down;
    const bool has_area = width > 0 && height > 0 && width < largest_side && height < largest_side;
    if (!has_area) continue;
    count_value(split.box_sides, charts::box_side, std::llround(std::sqrt(width * height)));
    count_ratio(split.box_aspect_ratios, charts::box_aspect_ratios, width, height);
  }
}

void Statistics::add(const Sample& sample, const Verdict& verdict) {
  auto split = std::ranges::find(splits_, sample.split, &Split::name);
  if (split == splits_.end()) split = splits_.insert(split, {sample.split});
  if (verdict.quarantined) return;
  ++split->samples;
  bars_.clear();
  const ImageFile* image = sample.main_image();
  const bool has_size = image != nullptr && image->has_size();
  if (stands_for_image(*split, sample)) {
    add_classes(*split, sample);
    count_value(split->objects, charts::boxes_per_image, sample.annotations.size());
    if (has_size) add_boxes(*split, sample, image->facts);
  }
  if (has_size) add_image(*split, image->facts);
  for (const Value& text : sample.texts) {
    if (text.is_text()) count_value(split->caption_lengths, charts::caption_length, characters_in(text.text));
    for (const Value& item : text.items)
      count_value(split->caption_lengths, charts::caption_length, characters_in(item.text));
  }
  examples_.offer(sample, bars_);
}

void Statistics::add_to_summary(Summary& summary) const {
  summary.sections.push_back({"statistics", json()});
  summary.class_counts = classes_of_all();
}

Statistics::ClassCounts Statistics::classes_of(const Split& split) const {
  const Classes& classes = context_.dataset.classes;
  std::map<std::string, std::uint64_t> counts = split.by_name;
  for (const auto& [index, count] : split.by_index) {
    const auto category = classes.by_id.find(index);
    std::string name = std::to_string(index);
    if (category != classes.by_id.end()) {
      name = category->second.name;
    } else if (index >= 0 && index < std::ssize(classes.names)) {
      name = classes.names[index];
    }
    counts[name] += count;
  }
  return counts;
}

Statistics::ClassCounts Statistics::classes_of_all() const {
  ClassCounts all;
  for (const Split& split : splits_) {
    for (const auto& [name, count] : classes_of(split)) all[name] += count;
  }
  return all;
}

std::string Statistics::json_of(const Split& split, const ClassCounts& listed) const {
  JsonObject object;
  object.value("samples", split.samples);
  if (const auto classes = commonest_first(classes_of(split)); !classes.empty()) {
    JsonObject counts;
    for (const auto& [name, count] : classes) {
      if (listed.contains(name)) counts.value(name, count);
    }
    const double imbalance = static_cast<double>(classes.front().second) / static_cast<double>(classes.back().second);
    object.value("classes_in_use", classes.size()).raw("imbalance", fmt::format("{:.2f}", imbalance));
    object.raw(charts::classes, counts.json());
  }
  JsonObject formats;
  for (const auto& [format, count] : split.formats) formats.value(name(format), count);
  object.raw("formats", formats.json());
  const auto add_stats = [&](std::string_view key, const Counts& counts) {
    if (!counts.empty() && counts.rbegin()->first > 0) object.raw(key, stats_json(counts));
  };
  add_stats("width", split.widths);
  add_stats("height", split.heights);
  add_stats(charts::shorter_side, split.shorter_sides);
  add_ratios(object, charts::aspect_ratios, split.aspect_ratios);
  add_stats(charts::boxes_per_image, split.objects);
  add_stats(charts::box_side, split.box_sides);
  add_ratios(object, charts::box_aspect_ratios, split.box_aspect_ratios);
  add_stats(charts::caption_length, split.caption_lengths);
  if (split.measured == 0) return object.json();
  std::vector<std::string> means;
  std::vector<std::string> deviations;
  for (std::size_t i = 0; i < split.means.size(); ++i) {
    const double mean = split.means[i] / static_cast<double>(split.measured);
    const double variance = split.squares[i] / static_cast<double>(split.measured) - mean * mean;
    means.push_back(fmt::format("{:.4f}", mean));
    deviations.push_back(fmt::format("{:.4f}", std::sqrt(std::max(variance, 0.0))));
  }
  return object.list("channel_means", means).list("channel_deviations", deviations).json();
}

std::string Statistics::json(std::size_t most_classes) const {
  const auto classes = commonest_first(classes_of_all());
  ClassCounts listed;
  for (std::size_t i = 0; i < classes.size(); ++i) {
    if (std::min(i, classes.size() - 1 - i) < most_classes / 2) listed.insert(classes[i]);
  }
  JsonObject object;
  for (const Split& split : splits_) object.raw(split.name.empty() ? "all" : split.name, json_of(split, listed));
  return object.json();
}

}  // namespace datavet
