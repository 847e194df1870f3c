#include <doctest/doctest.h>

#include "image/decode/codecs.hpp"
#include "image/samples.hpp"
#include "image/scan/scan.hpp"

namespace datavet::image::test {
namespace {

using namespace std::string_literals;

const std::string end_marker = "\xFF\xD9";

std::string before_end(const std::string& file, const std::string& extra) {
  return file.substr(0, file.size() - 2) + extra + end_marker;
}

TEST_CASE("a JPEG of any coding is sound, and is refused once cut, even with an end marker") {
  for (const bool progressive : {false, true}) {
    for (const int restart_interval : {0, 1, 5}) {
      for (const auto& [across, down] : {std::pair{1, 1}, {2, 1}, {1, 2}, {2, 2}, {4, 1}}) {
        for (const auto& [channels, quality] : {std::pair{1, 75}, {3, 1}, {3, 100}}) {
          const std::string file = make_jpeg({61, 77, channels, quality, across, down, restart_interval, progressive});
          CAPTURE(file.size());
          CHECK(is_sound(examine(file)));
          const auto data = file.find("\xFF\xDA") + 14;
          const auto cut = file.substr(0, data + (file.size() - data) / 2);
          CHECK(examine(cut).damage == Damage::truncated);
          CHECK(examine(cut + end_marker).damage != Damage::none);
          if (!progressive) CHECK(examine(cut + end_marker).damage == Damage::truncated);
        }
      }
    }
  }
}

TEST_CASE("the cause says where the data ends") {
  const std::string cause = examine(make_jpeg({.width = 200, .height = 200}).substr(0, 4000)).cause;
  CHECK(cause.starts_with("the scan data ends at byte 4,000, "));
  CHECK(cause.ends_with("% of the way down the picture"));
}

TEST_CASE("what cameras and tools add to a JPEG is no damage") {
  const std::string file = make_jpeg({});
  CHECK(is_sound(examine(before_end(file, "\0\0\0\0"s))));
  CHECK(is_sound(examine(before_end(file, "\xFF\xFF\xFF"))));
  CHECK(is_sound(examine(file + "a video")));
  CHECK(examine(file + "a video").trailing_bytes == 7);
  CHECK(examine(file + file).trailing_bytes == 0);
  CHECK(is_sound(examine(with_segment(file, 3, make_jpeg({.width = 8, .height = 8})))));

  std::string phone = file;
  phone.replace(phone.find("\xFF\xDA") + 11, 3, "\0\0\0"s);
  CHECK(is_sound(examine(phone)));
}

TEST_CASE("some signs only raise a suspicion") {
  const std::string file = make_jpeg({});
  CHECK(examine(fixture("suspect.jpg")).damage == Damage::suspected);
  CHECK(examine(file.substr(0, file.size() - 4) + end_marker).damage == Damage::suspected);

  std::string too_bright = file;
  too_bright[too_bright.find("\xFF\xDB") + 5] = 100;
  CHECK(examine(too_bright).damage == Damage::suspected);
  CHECK(mentions(examine(too_bright).cause, "range"));

  const std::string progressive = make_jpeg({.progressive = true});
  CHECK(examine(progressive.substr(0, progressive.rfind("\xFF\xC4")) + end_marker).damage == Damage::suspected);
}

TEST_CASE("only the last pass may drop its last bits") {
  const std::string file = make_jpeg({.progressive = true});
  CHECK(examine(file.substr(0, file.rfind("\xFF\xC4") - 1) + end_marker).damage == Damage::truncated);
}

TEST_CASE("a marker out of place proves damage") {
  std::string file = make_jpeg({.restart_interval = 2});
  const auto lost = file.find("\xFF\xD2");
  CHECK(examine(std::string(file).erase(lost, file.find("\xFF\xD3") - lost)).damage == Damage::corrupt);
  CHECK(examine(before_end(file, "\xFF\xD8")).damage == Damage::corrupt);
  file = make_jpeg({});
  CHECK(examine(file.insert(file.size() - 300, "\xFF\xD0")).damage == Damage::corrupt);
}

TEST_CASE("codings that the scan does not walk go to libjpeg") {
  CHECK(is_sound(examine(make_jpeg({.arithmetic = true}))));
  CHECK(examine(make_jpeg({.width = 400, .height = 400, .quality = 100, .arithmetic = true})).support ==
        Support::unloadable);

  std::string motion = make_jpeg({});
  const auto tables = motion.find("\xFF\xC4");
  motion.erase(tables, motion.find("\xFF\xDA") - tables);
  CHECK(is_sound(examine(motion)));
  CHECK(examine(motion.substr(0, motion.size() / 2) + end_marker).damage == Damage::truncated);
}

TEST_CASE("a JPEG that cannot be read is not called damaged") {
  const auto changed = [](std::size_t offset, const std::string& bytes) {
    std::string file = make_jpeg({});
    const Facts facts = examine(file.replace(file.find("\xFF\xC0") + offset, bytes.size(), bytes));
    CHECK(facts.damage == Damage::none);
    return facts.support;
  };
  CHECK(changed(4, "\x0C") == Support::unloadable);
  CHECK(changed(5, big_endian(20'000, 2) + big_endian(20'000, 2)) == Support::unloadable);
  CHECK(changed(1, "\xC3") == Support::unchecked);
}

TEST_CASE("the number of scans is limited") {
  std::string file = make_jpeg({.width = 8, .height = 8, .channels = 1, .progressive = true});
  const auto first = file.find("\xFF\xDA");
  file[first + 9] = 0;  // With all its bits sent at once, the scan may be repeated.
  const std::string scan = file.substr(first, file.find("\xFF\xC4", first) - first);
  file.resize(first);
  for (int count = 0; count < 100; ++count) file += scan;
  CHECK(examine(file + end_marker).support == Support::checked);
  CHECK(examine(file + scan + end_marker).support == Support::unchecked);
}

TEST_CASE("the flattened JPEG gives the same picture at an eighth of the size") {
  for (const std::string& file : {make_jpeg({}), make_jpeg({.quality = 100, .restart_interval = 3}),
                                  make_jpeg({.channels = 1, .across = 2, .down = 2}), fixture("cmyk.jpg")}) {
    Facts facts;
    const Scan scan = scan_jpeg(as_bytes(file), {.simplify = true}, facts);
    const auto expected = decode_with_opencv(as_bytes(file), facts, 8).value_or(Raster{});
    CHECK(expected.width == 8);
    CHECK(decode_with_opencv(scan.simplified, facts, 8).value_or(Raster{}).samples == expected.samples);
  }
}

TEST_CASE("a JPEG is constant only if it is so at full size") {
  CHECK(examine(make_jpeg({.sample = [](int, int) -> std::uint8_t { return 90; }})).pixels.constant);
  const auto chequers = [](int x, int y) -> std::uint8_t { return (x + y) % 2 == 0 ? 100 : 156; };
  CHECK_FALSE(examine(make_jpeg({.width = 64, .height = 48, .sample = chequers})).pixels.constant);
}

}  // namespace
}  // namespace datavet::image::test
