#include <doctest/doctest.h>

#include "image/samples.hpp"

namespace datavet::image::test {
namespace {

using namespace std::string_literals;

/// Three rows of four pixels, each after its filter.
const std::string rows = "\0abcd\1efgh\4ijkl"s;

Facts examine_data(const std::string& packed) { return examine(grey_png(4, 3, png_chunk("IDAT", packed))); }

TEST_CASE("a PNG's rows must be all there, with known filters and the right checksum") {
  const std::string packed = zlib_stream(rows);
  CHECK(is_sound(examine_data(packed)));
  CHECK(
      is_sound(examine(grey_png(4, 3, png_chunk("IDAT", packed.substr(0, 5)) + png_chunk("IDAT", packed.substr(5))))));
  CHECK(examine_data(zlib_stream(rows.substr(0, 14))).damage == Damage::truncated);
  CHECK(examine_data(zlib_stream("\0abcd\1efgh\5ijkl"s)).damage == Damage::corrupt);
  CHECK(examine_data(zlib_stream("\0abcd\1efgh\5ijkl+"s)).damage == Damage::corrupt);
  CHECK(examine_data(packed.substr(0, packed.size() - 4) + "sums").damage == Damage::corrupt);
  CHECK(examine_data(packed.substr(0, packed.size() - 4)).damage == Damage::suspected);
  CHECK(examine_data(zlib_stream(rows + "more")).damage == Damage::suspected);
  CHECK(examine(grey_png(4, 3, "")).damage == Damage::corrupt);
}

TEST_CASE("an interlaced PNG has a row for each pass that has pixels") {
  const auto interlaced = [](const std::string& passes) {
    std::string file = grey_png(2, 2, png_chunk("IDAT", zlib_stream(passes)));
    return examine(file.replace(8, 25, png_chunk("IHDR", file.substr(16, 12) + "\1")));
  };
  CHECK(is_sound(interlaced("\0a\0b\0cd"s)));
  CHECK(interlaced("\0ab\0cd"s).damage != Damage::none);
}

TEST_CASE("a wrong chunk checksum is proof up to the end of the pixel data") {
  std::string text = png_chunk("tEXt", "Title\0cat"s);
  text.back() ^= 1;
  const std::string data = png_chunk("IDAT", zlib_stream(rows));
  CHECK(examine(grey_png(4, 3, text + data)).damage == Damage::corrupt);
  CHECK(examine(grey_png(4, 3, data + text)).damage == Damage::suspected);
}

TEST_CASE("a PNG needs its header, and whole chunks") {
  const std::string file = with_chunk(fixture("sound.png"), "tRNS", "\0\0\0\0\0\0"s);
  CHECK(examine(file).alpha);
  CHECK(examine(std::string(file).erase(8, 25)).damage == Damage::corrupt);
  CHECK(examine(with_chunk(file, "pHYs", "short")).damage == Damage::corrupt);
}

TEST_CASE("Pillow's limit on a compressed chunk is exact") {
  const std::string file = fixture("sound.png");
  const std::string at_limit = zlib_stream(std::string(1 << 20, 'x'));
  const std::string past_limit = zlib_stream(std::string((1 << 20) + 1, 'x'));
  for (const auto& [type, head] : {std::pair{"zTXt", "k\0\0"s}, {"iCCP", "k\0\0"s}, {"iTXt", "k\0\1\0\0\0"s}}) {
    CHECK(is_sound(examine(with_chunk(file, type, head + at_limit))));
    CHECK(mentions(examine(with_chunk(file, type, head + past_limit)).oversized_chunk, type));
  }
  CHECK(examine(fixture("huge-text.png")).damage == Damage::none);
  CHECK(is_refused(examine(fixture("huge-text.png"))));
}

TEST_CASE("text chunks have a limit together") {
  const std::string megabyte = "k\0\0"s + zlib_stream(std::string(1 << 20, 'x'));
  std::string file = with_chunk(fixture("sound.png"), "tEXt", "k\0x"s);
  for (int count = 0; count < 64; ++count) file = with_chunk(file, "zTXt", megabyte);
  CHECK(mentions(examine(file).oversized_chunk, "together"));
}

TEST_CASE("a picture past Pillow's limit is measured but never inflated") {
  const Facts facts = examine(grey_png(20'000, 20'000, png_chunk("IDAT", "no zlib stream")));
  CHECK(facts.width == 20'000);
  CHECK(facts.damage == Damage::none);
  CHECK(facts.support == Support::unloadable);
}

}  // namespace
}  // namespace datavet::image::test
