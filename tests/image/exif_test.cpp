#include <doctest/doctest.h>

#include "image/samples.hpp"

namespace datavet::image::test {
namespace {

using namespace std::string_literals;

constexpr int byte_type = 1, text_type = 2, short_type = 3, long_type = 4, signed_short_type = 8;

std::string field(int tag, int type, std::uint32_t value) {
  return little_endian(tag, 2) + little_endian(type, 2) + little_endian(1, 4) + little_endian(value, 4);
}

std::string directory(const std::string& fields) {
  return little_endian(fields.size() / 12, 2) + fields + little_endian(0, 4);
}

std::string exif(const std::string& fields) { return "II*\0\x08\0\0\0"s + directory(fields); }

Facts examine_exif(const std::string& block) { return examine(with_chunk(fixture("sound.png"), "eXIf", block)); }

const std::string turned = field(274, short_type, 6);

TEST_CASE("each format's orientation is read, and the size stays as stored") {
  for (const auto name : {"rotated.jpg", "rotated.png", "rotated.webp", "rotated.tif", "rotated.avif"}) {
    CAPTURE(std::string(name));
    const Facts facts = examine(fixture(name));
    CHECK(is_sound(facts));
    CHECK(facts.orientation == 6);
    CHECK(facts.width == 64);
  }
  CHECK(examine_exif(exif(field(274, short_type, 9))).orientation == 1);
  CHECK(examine_exif(exif(field(274, byte_type, 6))).orientation == 1);
}

TEST_CASE("XMP gives the orientation only if EXIF does not") {
  const auto with_xmp = [](const char* name, const std::string& xmp) {
    return examine(with_segment(fixture(name), 1, "http://ns.adobe.com/xap/1.0/\0"s + xmp));
  };
  CHECK(with_xmp("sound.jpg", "<x tiff:Orientation=\"8\"/>").orientation == 8);
  CHECK(with_xmp("sound.jpg", "<tiff:Orientation>3</tiff:Orientation>").orientation == 3);
  CHECK(with_xmp("rotated.jpg", "<x tiff:Orientation=\"8\"/>").orientation == 6);
  CHECK(is_sound(with_xmp("rotated.jpg", "\xA9 not UTF-8")));
}

TEST_CASE("EXIF without a header is a fault wherever Pillow lets the error out") {
  CHECK(mentions(examine(fixture("bad-exif.jpg")).metadata_fault, "TIFF header"));
  CHECK(examine(fixture("bad-exif.jpg")).damage == Damage::none);
  CHECK(mentions(examine_exif("no header").metadata_fault, "TIFF header"));
  CHECK(is_sound(examine(with_segment(fixture("sound.jpg"), 1, "Exif\0\0no header"s))));
  CHECK(is_sound(examine_exif(exif(turned).substr(0, 15))));
}

TEST_CASE("a field of the wrong type is a fault only in a picture that gets turned") {
  const std::string resolution_as_text = field(282, text_type, 'x');
  CHECK(is_sound(examine_exif(exif(resolution_as_text))));
  CHECK(mentions(examine_exif(exif(turned + resolution_as_text)).metadata_fault, "field 282"));
  CHECK(is_sound(examine_exif(exif(turned + field(282, short_type, 72)))));
  CHECK(mentions(examine_exif(exif(turned + field(296, signed_short_type, 0xFFFF))).metadata_fault, "field 296"));

  const std::string points_to_gps = exif(turned + field(34853, long_type, 38));
  CHECK(is_sound(examine_exif(points_to_gps + directory(field(5, short_type, 1)))));
  CHECK(mentions(examine_exif(points_to_gps + directory(field(5, short_type, 300))).metadata_fault, "GPS field 5"));
}

TEST_CASE("a PNG can hold its EXIF data as hexadecimal text") {
  const auto with_profile = [](const std::string& digits) {
    return examine(with_chunk(fixture("sound.png"), "tEXt", "Raw profile type exif\0\nexif\n26\n"s + digits));
  };
  CHECK(with_profile("49492a0008000000\n0100120103000100000003000000\n00000000\n").orientation == 3);
  CHECK(mentions(with_profile("4949zz").metadata_fault, "hexadecimal"));
}

}  // namespace
}  // namespace datavet::image::test
