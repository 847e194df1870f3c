#include <doctest/doctest.h>

#include <random>

#include "image/decode/codecs.hpp"
#include "image/samples.hpp"
#include "image/scan/scan.hpp"

namespace datavet::image::test {
namespace {

using namespace std::string_literals;

/// Three rows of four pixels, each after its filter.
const std::string rows = "\0abcd\1efgh\4ijkl"s;

Facts examine_data(const std::string& packed) { return examine(grey_png(4, 3, png_chunk("IDAT", packed))); }

/// Random bytes below `levels`, under random filters. With few levels, the Paeth filter meets many ties.
std::string noisy_png(std::uint32_t width, int channels, unsigned levels) {
  constexpr std::uint32_t height = 200;
  std::minstd_rand random(width + levels);
  std::string filtered;
  for (std::uint32_t y = 0; y < height; ++y) {
    filtered += static_cast<char>(random() % 5);
    for (std::uint32_t at = 0; at < width * channels; ++at) filtered += static_cast<char>(random() % levels - 1);
  }
  const std::string header =
      big_endian(width, 4) + big_endian(height, 4) + (channels == 3 ? "\x08\x02\0\0\0"s : "\x08\x06\0\0\0"s);
  return grey_png(width, height, png_chunk("IDAT", zlib_stream(filtered))).replace(8, 25, png_chunk("IHDR", header));
}

TEST_CASE("the rows without their filters give the pixels that libpng finds in the file itself") {
  for (const int channels : {3, 4}) {
    for (const std::uint32_t width : {1, 2, 3, 301}) {
      for (const unsigned levels : {3, 256}) {
        const std::string file = noisy_png(width, channels, levels);
        Facts facts;
        const Scan scan = scan_png(as_bytes(file), {.simplify = true}, facts);
        const Raster plain = decode_with_opencv(as_bytes(file), facts).value_or(Raster());
        CHECK(plain.channels == channels);
        CHECK((decode_with_opencv(scan.simplified, facts).value_or(Raster()).samples == plain.samples));
      }
    }
  }
}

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
