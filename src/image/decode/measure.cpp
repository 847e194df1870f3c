#include "image/decode/measure.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>

namespace datavet::image {
namespace {

int colour_channels(int channels) { return channels >= 3 ? 3 : 1; }

/// Whether the `count` channels from `first` on are the same in every pixel. For a photo, it stops after a few pixels.
template <class Sample>
bool is_uniform(const std::vector<Sample>& samples, int channels, int first, int count) {
  for (std::size_t pixel = 0; pixel < samples.size(); pixel += channels) {
    for (int channel = first; channel < first + count; ++channel) {
      if (samples[pixel + channel] != samples[channel]) return false;
    }
  }
  return true;
}

template <class Sample>
void measure_range(const std::vector<Sample>& samples, int channels, Pixels& pixels) {
  Sample lowest = std::numeric_limits<Sample>::max();
  Sample highest = std::numeric_limits<Sample>::lowest();
  for (std::size_t pixel = 0; pixel < samples.size(); pixel += channels) {
    for (const Sample sample : std::span(&samples[pixel], colour_channels(channels))) {
      if (std::isfinite(sample)) {
        lowest = std::min(lowest, sample);
        highest = std::max(highest, sample);
      } else {
        ++(std::isnan(sample) ? pixels.nan_count : pixels.inf_count);
      }
    }
  }
  if (lowest > highest) return;
  pixels.lowest = lowest;
  pixels.highest = highest;
}

template <class Sample>
Pixels measure_samples(const std::vector<Sample>& samples, int channels) {
  const int colours = colour_channels(channels);
  Pixels pixels{.measured = true, .constant = is_uniform(samples, channels, 0, colours)};
  pixels.drawn_in_alpha = pixels.constant && !is_uniform(samples, channels, colours, channels - colours);
  if constexpr (sizeof(Sample) > 1) measure_range(samples, channels, pixels);
  return pixels;
}

/// Measures an image made of one pixel for each index in use.
Pixels measure_indices(const std::vector<std::uint8_t>& indices, const std::vector<PaletteEntry>& palette) {
  std::array<bool, 256> used{};
  for (const std::uint8_t index : indices) used[index] = true;
  std::vector<std::uint8_t> colours;
  for (std::size_t index = 0; index < used.size(); ++index) {
    const PaletteEntry entry = index < palette.size() ? palette[index] : PaletteEntry{};
    if (used[index]) colours.insert(colours.end(), {entry.blue, entry.green, entry.red, entry.alpha});
  }
  return measure_samples(colours, 4);
}

/// Keeps the lowest values and the highest, so that a photo given as a mask takes no more memory than a mask.
class Tally {
 public:
  void add(std::int64_t value, std::uint64_t count) {
    if (counts_.size() == Histogram::max_values && value > second_highest() && value < counts_.rbegin()->first) return;
    counts_[value] += count;
    if (counts_.size() > Histogram::max_values) counts_.erase(second_highest());
  }

  std::vector<ValueCount> values() const {
    std::vector<ValueCount> values;
    values.reserve(counts_.size());
    for (const auto& [value, count] : counts_) values.push_back({value, count});
    return values;
  }

 private:
  std::int64_t second_highest() const { return std::next(counts_.rbegin())->first; }

  std::map<std::int64_t, std::uint64_t> counts_;
};

template <class Sample>
Histogram count_samples(const std::vector<Sample>& samples, int channels, const Facts& facts) {
  // Pillow keeps more than 8 bits only of an image with one channel, and shows one of 1 bit as booleans.
  const int dropped_bits = channels > 1 ? 8 * (sizeof(Sample) - 1) : 0;
  const bool boolean = facts.bits == 1 && facts.colour == Colour::grey;
  const auto shown = [&](std::size_t index) {
    const auto value = static_cast<std::int64_t>(std::clamp<double>(samples[index], -0x1p62, 0x1p62));
    return boolean ? std::int64_t{value != 0} : value >> dropped_bits;
  };

  Histogram histogram{.measured = true};
  for (std::size_t pixel = 0; channels >= 3 && pixel < samples.size() && !histogram.coloured; pixel += channels) {
    histogram.coloured = shown(pixel) != shown(pixel + 1) || shown(pixel) != shown(pixel + 2);
  }
  Tally tally;
  // A mask is mostly long runs of one value, so each run is counted at once.
  for (std::size_t start = 0, end = 0; start < samples.size(); start = end) {
    end = start + channels;
    while (end < samples.size() && samples[end] == samples[end - channels]) ++end;
    end -= end % channels;
    if constexpr (std::is_floating_point_v<Sample>) {
      if (!std::isfinite(samples[start]) || samples[start] != std::floor(samples[start])) {
        histogram.fractional = true;
        continue;
      }
    }
    tally.add(histogram.coloured ? shown(start + 2) << 16 | shown(start + 1) << 8 | shown(start) : shown(start),
              (end - start) / channels);
  }
  histogram.values = tally.values();
  return histogram;
}

}  // namespace

Pixels measure_pixels(const Raster& raster) {
  if (!raster.palette.empty()) return measure_indices(std::get<0>(raster.samples), raster.palette);
  return std::visit([&](const auto& samples) { return measure_samples(samples, raster.channels); }, raster.samples);
}

Histogram count_values(const Raster& raster, const Facts& facts) {
  Histogram histogram =
      std::visit([&](const auto& samples) { return count_samples(samples, raster.channels, facts); }, raster.samples);
  if (facts.colour != Colour::palette || raster.palette.empty()) return histogram;
  for (const auto& [index, count] : histogram.values) {
    const PaletteEntry entry = index < std::ssize(raster.palette) ? raster.palette[index] : PaletteEntry{};
    histogram.colours.push_back(entry.red << 16 | entry.green << 8 | entry.blue);
  }
  return histogram;
}

}  // namespace datavet::image
