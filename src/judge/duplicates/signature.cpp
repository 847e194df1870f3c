#include "judge/duplicates/signature.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace datavet {
namespace {

constexpr int grid_side = image::Likeness::grid_side;
constexpr int frequencies = 8;

/// The strengths of the cosine transform, by the frequency down and then across.
using Spectrum = std::array<std::array<float, frequencies>, frequencies>;

using Sizes = std::array<float, std::size_t{frequencies} * frequencies>;

Spectrum spectrum_of(const std::string& grid) {
  using Waves = std::array<std::array<float, frequencies>, grid_side>;
  static const Waves waves = [] {
    Waves table{};
    for (int at = 0; at < grid_side; ++at) {
      for (int frequency = 0; frequency < frequencies; ++frequency)
        table[at][frequency] = static_cast<float>(std::cos(std::numbers::pi * frequency * (at + 0.5) / grid_side));
    }
    return table;
  }();
  Spectrum spectrum{};
  for (int y = 0; y < grid_side; ++y) {
    std::array<float, frequencies> row{};
    for (int x = 0; x < grid_side; ++x) {
      const auto level = static_cast<float>(static_cast<std::uint8_t>(grid[y * grid_side + x]));
      for (int across = 0; across < frequencies; ++across) row[across] += level * waves[x][across];
    }
    for (int down = 0; down < frequencies; ++down) {
      for (int across = 0; across < frequencies; ++across) spectrum[down][across] += waves[y][down] * row[across];
    }
  }
  spectrum[0][0] = 0;  // The brightness says nothing.
  return spectrum;
}

/// A bit for each frequency, with a byte for each step down.
struct Signs {
  std::uint64_t positive = 0;
  std::uint64_t negative = 0;
  std::uint64_t weak = 0;
};

Signs signs_of(const Spectrum& spectrum, const Sizes& sizes, float noise) {
  constexpr int weak_bits = 13;
  Signs signs;
  for (std::size_t bit = 0; bit < sizes.size(); ++bit) {
    // Counting has no branches, and so is quicker than finding the smallest.
    int no_larger = 0;
    for (const float other : sizes) no_larger += other <= sizes[bit] ? 1 : 0;
    const float strength = spectrum[bit / frequencies][bit % frequencies];
    signs.positive |= std::uint64_t{strength > noise} << bit;
    signs.negative |= std::uint64_t{-strength > noise} << bit;
    signs.weak |= std::uint64_t{bit > 0 && no_larger <= weak_bits} << bit;
  }
  return signs;
}

/// Swaps the frequencies down and across, in blocks of one, two and four bits.
std::uint64_t transpose(std::uint64_t bits) {
  constexpr std::array<std::pair<int, std::uint64_t>, 3> swaps{
      {{7, 0x00aa00aa00aa00aa}, {14, 0x0000cccc0000cccc}, {28, 0x00000000f0f0f0f0}}};
  for (const auto& [distance, mask] : swaps) {
    const std::uint64_t differing = (bits ^ (bits >> distance)) & mask;
    bits ^= differing ^ (differing << distance);
  }
  return bits;
}

/// Mirroring changes the sign of every odd frequency in that direction.
Signature signature_in_pose(const Signs& signs, bool mirrored, bool flipped, bool transposed) {
  constexpr std::uint64_t odd_across = 0xaaaaaaaaaaaaaaaa;
  constexpr std::uint64_t odd_down = 0xff00ff00ff00ff00;
  const std::uint64_t negated = (mirrored ? odd_across : 0) ^ (flipped ? odd_down : 0);
  const std::uint64_t hash = (signs.positive & ~negated) | (signs.negative & negated);
  return transposed ? Signature{transpose(hash), transpose(signs.weak)} : Signature{hash, signs.weak};
}

}  // namespace

std::vector<Signature> signatures_of(const image::Likeness& likeness) {
  const Spectrum spectrum = spectrum_of(likeness.grid);
  Sizes sizes{};
  for (std::size_t at = 0; at < sizes.size(); ++at) sizes[at] = std::abs(spectrum[at / frequencies][at % frequencies]);
  const float largest = std::ranges::max(sizes);

  // In a symmetric image, half of the frequencies are only noise around 0, which must not decide their bits.
  const Signs signs = signs_of(spectrum, sizes, 0.002F * largest);

  // In the standard pose the left is brighter than the right and the top than the bottom, and the first by more.
  const float across = spectrum[0][1];
  const float down = spectrum[1][0];
  const std::array<float, 3> leanings{across, down, std::abs(across) - std::abs(down)};
  const float doubt = 0.08F * largest;
  std::vector<Signature> signatures;
  for (unsigned departures = 0; departures < 8; ++departures) {
    std::array<bool, 3> changes{};
    bool is_plausible = true;
    for (std::size_t i = 0; i < changes.size(); ++i) {
      const bool departs = (departures >> i & 1) != 0;
      changes[i] = (leanings[i] < 0) != departs;
      is_plausible = is_plausible && (!departs || std::abs(leanings[i]) < doubt);
    }
    if (is_plausible) signatures.push_back(signature_in_pose(signs, changes[0], changes[1], changes[2]));
  }
  return signatures;
}

}  // namespace datavet
