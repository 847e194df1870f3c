#include "image/decode/look.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>

#include "image/decode/likeness.hpp"

namespace datavet::image {
namespace {

/// Turns a row of any kind into 8-bit BGR. Deeper samples are scaled so that the highest is white.
template <class Sample>
void to_colours(const Sample* row, const Raster& raster, double highest, std::uint8_t* colours) {
  const double scale = highest > 0 ? 255 / highest : 0;
  const auto level = [&](Sample sample) -> std::uint8_t {
    if constexpr (sizeof(Sample) == 1) return sample;
    return sample > 0 && sample <= highest ? static_cast<std::uint8_t>(sample * scale) : 0;
  };
  const std::size_t step = raster.channels >= 3 ? 1 : 0;
  for (std::uint32_t x = 0; x < raster.width; ++x, row += raster.channels, colours += 3) {
    if (raster.palette.empty()) {
      for (std::size_t channel = 0; channel < 3; ++channel) colours[channel] = level(row[channel * step]);
    } else {
      const auto index = static_cast<std::size_t>(*row);
      const PaletteEntry entry = index < raster.palette.size() ? raster.palette[index] : PaletteEntry{};
      std::ranges::copy(std::array{entry.blue, entry.green, entry.red}, colours);
    }
  }
}

/// Averages squares of `factor` pixels. Those at the right and the bottom may be cut short.
template <class Sample>
void average_squares(const std::vector<Sample>& samples, const Raster& raster, std::uint32_t factor, double highest,
                     Reduced& reduced) {
  const std::size_t length = 3 * std::size_t{raster.width};
  const bool is_plain = sizeof(Sample) == 1 && raster.channels == 3;
  std::vector<std::uint8_t> converted(is_plain ? 0 : length);
  std::vector<std::uint16_t> sums(length);
  std::uint8_t* out = reduced.colours.data();
  for (std::uint32_t top = 0; top < raster.height; top += factor) {
    const std::uint32_t rows = std::min(factor, raster.height - top);
    std::ranges::fill(sums, 0);
    for (std::size_t y = top; y < top + rows; ++y) {
      const Sample* row = &samples[y * raster.width * raster.channels];
      if (!is_plain) to_colours(row, raster, highest, converted.data());
      const std::uint8_t* colours = is_plain ? reinterpret_cast<const std::uint8_t*>(row) : converted.data();
      std::transform(sums.begin(), sums.end(), colours, sums.begin(), std::plus());
    }
    if (factor == 1) out = std::copy(sums.begin(), sums.end(), out);
    for (std::size_t left = 0; factor > 1 && left < raster.width; left += factor) {
      const std::size_t columns = std::min<std::size_t>(factor, raster.width - left);
      std::array<unsigned, 3> total{};
      for (std::size_t x = left; x < left + columns; ++x) {
        for (int channel = 0; channel < 3; ++channel) total[channel] += sums[3 * x + channel];
      }
      const unsigned count = rows * columns;
      for (const unsigned sum : total) *out++ = (sum + count / 2) / count;
    }
  }
}

Reduced reduce(const Raster& raster, const Facts& facts) {
  const std::uint32_t factor = raster.reduction > 1 ? 1 : reduction_for_look(facts);
  Reduced reduced{(raster.width + factor - 1) / factor, (raster.height + factor - 1) / factor};
  reduced.exact_width = raster.reduction > 1 ? 1.0 * facts.width / raster.reduction : 1.0 * raster.width / factor;
  reduced.exact_height = raster.reduction > 1 ? 1.0 * facts.height / raster.reduction : 1.0 * raster.height / factor;
  reduced.colours.resize(3 * reduced.width * reduced.height);
  std::visit([&](const auto& samples) { average_squares(samples, raster, factor, facts.pixels.highest, reduced); },
             raster.samples);
  for (std::size_t at = 0; raster.is_red_first && at < reduced.colours.size(); at += 3)
    std::swap(reduced.colours[at], reduced.colours[at + 2]);
  return reduced;
}

class Moments {
 public:
  void add(std::int64_t value, std::uint64_t times = 1) {
    count_ += times;
    sum_ += value * static_cast<std::int64_t>(times);
    squares_ += value * value * times;
  }

  void add_sums(std::uint64_t count, std::int64_t sum, std::uint64_t squares) {
    count_ += count;
    sum_ += sum;
    squares_ += squares;
  }

  [[nodiscard]] Channel channel() const {
    const double count = std::max<double>(count_, 1);
    const double mean = static_cast<double>(sum_) / count;
    const double variance = static_cast<double>(squares_) / count - mean * mean;
    return {static_cast<float>(mean), static_cast<float>(std::sqrt(std::max(variance, 0.0)))};
  }

 private:
  std::uint64_t count_ = 0;
  std::int64_t sum_ = 0;
  std::uint64_t squares_ = 0;
};

/// Sums runs of pixels byte by byte in 32 bits, which the compiler does with vector instructions.
std::array<Moments, 3> moments_of_channels(std::span<const std::uint8_t> colours) {
  constexpr std::size_t run = 48;
  constexpr std::size_t most_runs = 65'536;
  std::array<Moments, 3> moments;
  while (colours.size() >= run) {
    const std::size_t runs = std::min(colours.size() / run, most_runs);
    std::array<std::uint32_t, run> sums{};
    std::array<std::uint32_t, run> squares{};
    for (std::size_t start = 0; start < runs * run; start += run) {
      for (std::size_t at = 0; at < run; ++at) {
        const std::uint16_t level = colours[start + at];
        sums[at] += level;
        squares[at] += static_cast<std::uint16_t>(level * level);
      }
    }
    for (std::size_t at = 0; at < run; ++at) moments[at % 3].add_sums(runs, sums[at], squares[at]);
    colours = colours.subspan(runs * run);
  }
  for (std::size_t at = 0; at < colours.size(); ++at) moments[at % 3].add(colours[at]);
  return moments;
}

float laplacian_deviation(const std::vector<std::uint8_t>& grey, std::size_t width, std::size_t height) {
  Moments moments;
  for (std::size_t y = 1; y + 1 < height; ++y) {
    for (std::size_t at = y * width + 1; at + 1 < (y + 1) * width; ++at)
      moments.add(grey[at - 1] + grey[at + 1] + grey[at - width] + grey[at + width] - 4 * grey[at]);
  }
  return moments.channel().deviation;
}

void measure_greys(const std::vector<std::uint8_t>& grey, const Reduced& reduced, Look& look) {
  std::array<std::uint64_t, 256> counts{};
  for (const std::uint8_t level : grey) ++counts[level];
  Moments moments;
  std::uint64_t darker = 0;
  for (int level = 0; level < 256; darker += counts[level++]) {
    if (counts[level] == 0) continue;
    moments.add(level, counts[level]);
    if (100 * darker <= grey.size()) look.shadows = level;
    if (100 * darker < 99 * grey.size()) look.highlights = level;
    const float share = static_cast<float>(counts[level]) / static_cast<float>(grey.size());
    look.entropy -= share * std::log2(share);
  }
  look.sharpness =
      laplacian_deviation(grey, reduced.width, reduced.height) / std::max(moments.channel().deviation, 1.0F);
}

}  // namespace

Look measure_look(const Raster& raster, const Facts& facts) {
  if (raster.width == 0 || raster.height == 0) return {};
  const Reduced reduced = reduce(raster, facts);
  std::vector<std::uint8_t> grey(reduced.width * reduced.height);
  const std::uint8_t* pixel = reduced.colours.data();
  for (std::uint8_t& level : grey) {
    level = (29 * pixel[0] + 150 * pixel[1] + 77 * pixel[2] + 128) >> 8;
    pixel += 3;
  }
  const std::array<Moments, 3> moments = moments_of_channels(reduced.colours);
  Look look{true, moments[2].channel(), moments[1].channel(), moments[0].channel()};
  measure_greys(grey, reduced, look);
  // Images as small as MNIST's are too often alike without being copies.
  if (std::min(facts.width, facts.height) >= 4 * Likeness::grid_side)
    look.likeness = likeness_of(reduced, facts.orientation);
  return look;
}

}  // namespace datavet::image
