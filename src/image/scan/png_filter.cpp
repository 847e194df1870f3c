#include "image/scan/png_filter.hpp"

#include <bit>
#include <cstring>
#include <utility>
#include <vector>

namespace datavet::image::png {
namespace {

// The compiler maps these to the vector instructions that every processor of the target has.
using Packed = std::uint8_t __attribute__((vector_size(16)));
using Words = std::uint32_t __attribute__((vector_size(16)));
using Pixel = std::int16_t __attribute__((vector_size(16)));  ///< The first four lanes are the channels.

enum class Filter : std::uint8_t { none, left, up, average, paeth };

/// Reads four bytes even for a pixel of three, unless it is the last of its row.
template <std::size_t Bytes>
Pixel load(const std::uint8_t* from) {
  std::uint32_t word = 0;
  std::memcpy(&word, from, Bytes);
  const auto packed = std::bit_cast<Packed>(Words{word});
  return std::bit_cast<Pixel>(
      __builtin_shufflevector(packed, Packed{}, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
}

template <std::size_t Bytes>
void store(Pixel pixel, std::uint8_t* into) {
  using Narrow = std::uint8_t __attribute__((vector_size(8)));
  const auto bytes = std::bit_cast<std::uint64_t>(__builtin_convertvector(pixel, Narrow));
  std::memcpy(into, &bytes, Bytes);
}

/// Of the three neighbours, the one nearest to left + above - corner. With the first two in order, that takes two
/// comparisons: the corner wins only while this threshold lies between them.
Pixel paeth(Pixel left, Pixel above, Pixel corner) {
  const Pixel threshold = 3 * corner - above - left;
  const Pixel lower = left < above ? left : above;
  const Pixel higher = left > above ? left : above;
  const Pixel not_higher = higher > threshold ? corner : lower;
  return threshold > lower ? not_higher : higher;
}

template <std::size_t Size, class Predict>
void add_predictions(std::span<std::uint8_t> row, const std::uint8_t* row_above, Predict predict) {
  Pixel left{};
  Pixel corner{};
  const auto restore = [&](std::size_t at, Pixel difference, Pixel above) {
    left = (difference + predict(left, above, corner)) & 0xFF;
    corner = above;
    store<Size>(left, &row[at]);
  };
  const std::size_t last = row.size() - Size;
  for (std::size_t at = 0; at < last; at += Size) restore(at, load<4>(&row[at]), load<4>(&row_above[at]));
  restore(last, load<Size>(&row[last]), load<Size>(&row_above[last]));
}

template <std::size_t Size>
void remove_filter(Filter filter, std::span<std::uint8_t> row, const std::uint8_t* row_above) {
  switch (filter) {
    case Filter::none: return;
    case Filter::left: return add_predictions<Size>(row, row_above, [](Pixel left, Pixel, Pixel) { return left; });
    case Filter::up: return add_predictions<Size>(row, row_above, [](Pixel, Pixel above, Pixel) { return above; });
    case Filter::average:
      return add_predictions<Size>(row, row_above, [](Pixel left, Pixel above, Pixel) { return (left + above) >> 1; });
    case Filter::paeth:
      return add_predictions<Size>(row, row_above,
                                   [](Pixel left, Pixel above, Pixel corner) { return paeth(left, above, corner); });
  }
}

}  // namespace

void remove_filters(std::span<std::uint8_t> rows, std::size_t row_size, std::size_t pixel_size) {
  if constexpr (std::endian::native != std::endian::little) return;
  const std::vector<std::uint8_t> zeros(row_size);
  const std::uint8_t* row_above = zeros.data();
  for (; !rows.empty(); rows = rows.subspan(row_size)) {
    const auto filter = static_cast<Filter>(std::exchange(rows.front(), 0));
    const std::span row = rows.subspan(1, row_size - 1);
    if (pixel_size == 3) {
      remove_filter<3>(filter, row, row_above);
    } else {
      remove_filter<4>(filter, row, row_above);
    }
    row_above = row.data();
  }
}

}  // namespace datavet::image::png
