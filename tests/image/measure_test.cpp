#include <doctest/doctest.h>

#include "image/decode/measure.hpp"
#include "image/probe.hpp"
#include "image/samples.hpp"

namespace datavet::image::test {
namespace {

using namespace std::string_literals;

using Counts = std::vector<ValueCount>;

/// The counts of the three bands of the mask fixtures.
Counts bands(std::int64_t first, std::int64_t second, std::int64_t third) {
  return {{first, 1536}, {second, 1152}, {third, 384}};
}

TEST_CASE("a palette mask gives its indices, not its colours") {
  for (const auto name : {"mask-2bit.png", "mask-8bit.png", "mask.bmp", "mask.gif", "mask.tif"}) {
    CAPTURE(std::string(name));
    CHECK(examine(fixture(name)).colour == Colour::palette);
    CHECK(histogram_of(fixture(name)) ==
          Histogram{.measured = true, .values = bands(0, 1, 2), .colours = {0, 0x800000, 0x008000}});
  }
  CHECK(examine(fixture("mask-2bit.png")).bits == 2);
}

TEST_CASE("other masks give the values that Pillow shows") {
  CHECK(histogram_of(fixture("mask-1bit.png")).values == Counts{{0, 1536}, {1, 1536}});
  CHECK(histogram_of(fixture("mask-16bit.png")).values == bands(0, 150, 300));
  CHECK(histogram_of(fixture("mask-rgb.png")) == Histogram{true, true, false, bands(0, 0x80, 0xFF0102)});
  CHECK(histogram_of("P6 2 1 255 \1\1\1\7\7\7") == Histogram{true, false, false, {{1, 1}, {7, 1}}});
  CHECK(histogram_of(fixture("float-unit.tif")).fractional);
  CHECK(histogram_of(fixture("sound.jpg")).coloured);
}

TEST_CASE("a long histogram keeps its lowest values and its highest") {
  Raster raster{10'000, 1};
  auto& samples = raster.allocate<std::uint16_t>();
  for (std::size_t i = 0; i < samples.size(); ++i) samples[i] = i * 7 % 5000;
  const Counts values = count_values(raster, {}).values;
  REQUIRE(values.size() == Histogram::max_values);
  CHECK(values[Histogram::max_values - 2] == ValueCount{Histogram::max_values - 2, 2});
  CHECK(values.back() == ValueCount{4999, 2});
}

TEST_CASE("deep samples have a range") {
  CHECK(examine(fixture("grey16.png")).pixels == Pixels{.measured = true, .highest = 60'000});
  CHECK(examine(fixture("float-unit.tif")).pixels == Pixels{.measured = true, .highest = 1});
  CHECK(examine(fixture("float-nan.tif")).pixels ==
        Pixels{.measured = true, .nan_count = 2, .inf_count = 1, .highest = 255});
  CHECK(examine("Pf 1 1 -1.0 \0\0\xC0\x7F"s).pixels.nan_count == 1);
}

TEST_CASE("a picture can be constant, or drawn only in its alpha channel") {
  CHECK(examine(fixture("alpha.png")).pixels == Pixels{.measured = true});
  CHECK(examine(fixture("drawn-in-alpha.png")).pixels == Pixels{true, true, true});
  CHECK(examine("P5 2 1 255 aa").pixels == Pixels{true, true, false});

  Raster indexed{2, 1, 1, std::vector<std::uint8_t>{0, 2}, {{9, 9, 9}, {1, 2, 3}, {9, 9, 9}}};
  CHECK(measure_pixels(indexed) == Pixels{true, true, false});
  indexed.palette[2].alpha = 0;
  CHECK(measure_pixels(indexed) == Pixels{true, true, true});
}

TEST_CASE("only what is asked for is measured") {
  for (const auto name : {"sound.jpg", "sound.png", "sound.webp"}) {
    const Facts facts = probe(as_bytes(fixture(name)), {.pixels = false});
    CHECK_FALSE(facts.pixels.measured);
    CHECK_FALSE(facts.histogram.measured);
  }
}

}  // namespace
}  // namespace datavet::image::test
