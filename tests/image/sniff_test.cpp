#include <doctest/doctest.h>

#include "image/samples.hpp"

namespace datavet::image::test {
namespace {

using namespace std::string_literals;

TEST_CASE("files that are not images are named for what they are") {
  using enum Content;
  const std::pair<std::string, Content> cases[] = {
      {"", empty},
      {std::string(5000, '\0'), zeros},
      {"\xEF\xBB\xBF\n <!DOCTYPE HTML><title>404</title><svg/>", html},
      {"<?xml version='1.0'?><Error><Code>AccessDenied</Code></Error>", xml},
      {"<?xml version='1.0'?>\n<svg width='4'/>", svg},
      {R"({"error": "gone"})", json},
      {"Not Found\n", text},
      {"BMW, seen from the front", text},
      {"version https://git-lfs.github.com/spec/v1\n", lfs_pointer},
      {"\0\x05\x16\x07\0\x02\0\0Mac OS X"s, apple_double},
      {"%PDF-1.7", pdf},
      {"PK\x03\x04", archive},
      {std::string(257, 'x') + "ustar", archive},
      {"\0\0\0\x14"s + "ftypisom\0\0\0\0mp41"s, video},
      {std::string(3000, '\0') + "\x01", unknown},
  };
  for (const auto& [file, content] : cases) {
    const Facts facts = examine(file);
    CHECK(facts.content == content);
    CHECK(facts.format == Format::none);
    CHECK(facts.damage == Damage::none);
  }
}

TEST_CASE("a format without a decoder is never damage") {
  const std::tuple<std::string, Format, Support> cases[] = {
      {"\0\0\0\x18"s + "ftypheic\0\0\0\0mif1heic"s, Format::heic, Support::unloadable},
      {"\0\0\0\x18"s + "ftypmif1\0\0\0\0mif1heic"s, Format::heic, Support::unloadable},
      {"\xFF\x0A....", Format::jpeg_xl, Support::unloadable},
      {fixture("unloadable.hdr"), Format::other, Support::unloadable},
      {fixture("unchecked.tga"), Format::other, Support::unchecked},
      {"qoif....", Format::other, Support::unchecked},
  };
  for (const auto& [file, format, support] : cases) {
    const Facts facts = examine(file);
    CHECK(facts.content == Content::image);
    CHECK(facts.format == format);
    CHECK(facts.support == support);
    CHECK(facts.damage == Damage::none);
    CHECK_FALSE(facts.cause.empty());
  }
}

}  // namespace
}  // namespace datavet::image::test
