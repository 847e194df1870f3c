#include "image/decode/likeness.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace datavet::image {
namespace {

constexpr int grid_side = Likeness::grid_side;

using Colour3 = std::array<float, 3>;
template <class Cell>
using Grid = std::array<std::array<Cell, grid_side>, grid_side>;

/// Calls `add(pixel, weight)` for the pixels that one of the grid's rows or columns covers, wholly or in part. Rounding
/// to whole pixels would shift the cells of a resized copy, and change its hash.
template <class Add>
void for_each_covered(int cell, double extent, std::size_t pixels, const Add& add) {
  const double begin = cell * extent / grid_side;
  const double end = (cell + 1) * extent / grid_side;
  for (auto pixel = static_cast<std::size_t>(begin); static_cast<double>(pixel) < end && pixel < pixels; ++pixel) {
    const auto at = static_cast<double>(pixel);
    add(pixel, static_cast<float>((std::min(at + 1, end) - std::max(at, begin)) / (end - begin)));
  }
}

Colour3& upright_cell(Grid<Colour3>& grid, int row, int column, int orientation) {
  if (orientation >= 5) std::swap(row, column);
  const int mirroring = (orientation - 1) % 4;
  return grid[mirroring >= 2 ? grid_side - 1 - row : row]
             [mirroring == 1 || mirroring == 2 ? grid_side - 1 - column : column];
}

Grid<Colour3> average_cells(const Reduced& image, int orientation) {
  Grid<Colour3> grid{};
  std::vector<float> band(3 * image.width);
  struct Share {
    int column;
    std::size_t x;
    float weight;
  };
  std::vector<Share> shares;
  shares.reserve(image.width + grid_side);
  for (int column = 0; column < grid_side; ++column)
    for_each_covered(column, image.exact_width, image.width, [&](std::size_t x, float weight) {
      shares.push_back({column, x, weight});
    });
  for (int row = 0; row < grid_side; ++row) {
    std::ranges::fill(band, 0);
    for_each_covered(row, image.exact_height, image.height, [&](std::size_t y, float weight) {
      const std::uint8_t* colours = &image.colours[y * band.size()];
      for (float& sum : band) sum += weight * static_cast<float>(*colours++);
    });
    std::array<Colour3, grid_side> cells{};
    for (const auto& [column, x, weight] : shares) {
      for (int channel = 0; channel < 3; ++channel) cells[column][channel] += weight * band[3 * x + channel];
    }
    for (int column = 0; column < grid_side; ++column) upright_cell(grid, row, column, orientation) = cells[column];
  }
  return grid;
}

float luma_of(const Colour3& colour) { return 0.114F * colour[0] + 0.587F * colour[1] + 0.299F * colour[2]; }

std::string tint_of(const Grid<Colour3>& colours, const Grid<float>& grey) {
  constexpr int cells = grid_side / Likeness::tint_side;
  std::array<float, std::size_t{2} * Likeness::tint_side * Likeness::tint_side> sums{};
  for (int y = 0; y < grid_side; ++y) {
    for (int x = 0; x < grid_side; ++x) {
      const int at = 2 * (y / cells * Likeness::tint_side + x / cells);
      sums[at] += colours[y][x][0] - grey[y][x];
      sums[at + 1] += colours[y][x][2] - grey[y][x];
    }
  }
  std::string tint;
  for (const float sum : sums) tint += static_cast<char>(std::clamp(std::lround(sum / (cells * cells)), -127L, 127L));
  return tint;
}

}  // namespace

Likeness likeness_of(const Reduced& image, int orientation) {
  const Grid<Colour3> colours = average_cells(image, orientation);
  Grid<float> grey{};
  float lowest = 255;
  float highest = 0;
  for (int y = 0; y < grid_side; ++y) {
    std::ranges::transform(colours[y], grey[y].begin(), luma_of);
    lowest = std::min(lowest, std::ranges::min(grey[y]));
    highest = std::max(highest, std::ranges::max(grey[y]));
  }
  constexpr float least_contrast = 8;
  if (highest - lowest < least_contrast) return {};
  Likeness likeness{.tint = tint_of(colours, grey)};
  likeness.grid.resize(std::size_t{grid_side} * grid_side);
  auto cell = likeness.grid.begin();
  for (const auto& row : grey) {
    for (const float level : row) *cell++ = static_cast<char>(std::lrint(255 * (level - lowest) / (highest - lowest)));
  }
  return likeness;
}

}  // namespace datavet::image
