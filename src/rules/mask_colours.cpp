#include "rules/mask_colours.hpp"

#include <algorithm>
#include "rules/repairs.hpp"
#include "util/text.hpp"

namespace datavet {
namespace {

const Rule unknown_colour{{
    .id = "mask-color",
    .topic = Topic::masks,
    .severity = Severity::error,
    .finds = "A mask with a colour that the map of class colours does not list.",
    .effect = "The pixels of that colour silently become the background or the wrong class, or the lookup crashes.",
    .cure = "Export the mask again, and resize masks only by nearest neighbour, since smoothing blends the colours at "
            "every edge. If the colour is a class, add it to the map.",
}};

/// The colours that the map lacks, with their numbers of pixels. The commonest come first.
std::vector<image::ValueCount> unknown_colours_of(const image::Facts& mask, const ColourMap& map) {
  std::vector<image::ValueCount> unknown;
  for (const auto& [value, pixels] : mask.histogram.values) {
    if (!map.index_of(colour_of(mask, value))) unknown.push_back({colour_of(mask, value), pixels});
  }
  std::ranges::stable_sort(unknown, std::greater(), &image::ValueCount::count);
  return unknown;
}

std::string list_colours(const std::vector<image::ValueCount>& colours, std::size_t most) {
  std::vector<std::string> shown;
  shown.reserve(colours.size());
  for (const image::ValueCount& colour : colours)
    shown.push_back(show_colour(static_cast<std::uint32_t>(colour.value)));
  return listed(shown, most);
}

}  // namespace

void add_unknown_colours(MaskSpread& spread, const image::Facts& mask, const ColourMap& map) {
  constexpr std::size_t most_from_one_mask = 32;
  std::vector<image::ValueCount> unknown = unknown_colours_of(mask, map);
  if (!unknown.empty()) ++spread.with_unknown_colours;
  unknown.resize(std::min(unknown.size(), most_from_one_mask));
  for (const auto& [value, pixels] : unknown) {
    const auto colour = static_cast<std::uint32_t>(value);
    if (spread.unknown_colours.size() < MaskSpread::most_colours || spread.unknown_colours.contains(colour))
      ++spread.unknown_colours[colour];
  }
}

std::string commonest_unknown_colours(const MaskSpread& spread) {
  constexpr std::size_t most_shown = 32;
  std::vector<image::ValueCount> colours;
  colours.reserve(spread.unknown_colours.size());
  for (const auto& [colour, masks] : spread.unknown_colours) colours.push_back({colour, masks});
  std::ranges::stable_sort(colours, std::greater(), &image::ValueCount::count);
  return list_colours(colours, most_shown);
}

bool check_colours(const Context& context, const Sample& sample, const ImageFile& mask, Findings& findings) {
  const ColourMap& map = context.dataset.colours;
  const std::vector<image::ValueCount> unknown = unknown_colours_of(mask.facts, map);
  if (unknown.empty()) {
    offer_indices(context, sample, mask, findings);
  } else if (!context.survey.masks.mostly_with_unknown_colours()) {
    report(findings, unknown_colour, "the mask has the {} {}, which {} does not list",
           unknown.size() == 1 ? "colour" : "colours", list_colours(unknown, 3), map.origin);
  }
  return unknown.empty();
}

bool has_reordered_palette(const image::Facts& mask, const ColourMap& map) {
  bool is_reordered = false;
  for (std::size_t i = 0; i < mask.histogram.colours.size(); ++i) {
    const auto index = map.index_of(mask.histogram.colours[i]);
    if (!index) return false;
    is_reordered = is_reordered || *index != mask.histogram.values[i].value;
  }
  return is_reordered;
}

void offer_indices(const Context& context, const Sample& sample, const ImageFile& mask, Findings& findings) {
  if (context.settings.repairs.colours_to_indices)
    repair_image(context, sample, mask, Remedy::colours_to_indices, repair_quietly(findings, unknown_colour));
}

void check_all_colours(const Context& context, Findings& findings) {
  const MaskSpread& spread = context.survey.masks;
  if (context.dataset.colours.empty() || !spread.mostly_with_unknown_colours()) return;
  report(findings, unknown_colour, "{} of {} have colours that {} does not list", grouped(spread.with_unknown_colours),
         counted(spread.masks, "mask"), context.dataset.colours.origin)
      .advise(
          "The colours are {}. If they are classes, correct the map. If they are blends of its colours, export the "
          "masks again without smoothing.",
          commonest_unknown_colours(spread));
}

}  // namespace datavet
