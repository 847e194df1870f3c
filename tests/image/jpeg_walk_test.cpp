#include "image/scan/jpeg_walk.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <deque>
#include <random>

#include "image/reference_walk.hpp"
#include "image/samples.hpp"
#include "image/scan/jpeg_data.hpp"

namespace datavet::image::test {
namespace {

using namespace jpeg;
using Buffer = std::vector<std::uint8_t>;

/// Walks `data` both ways with the tuned walker, and checks each against the reference.
Stop compare(const ReferenceScan& scan, Buffer data, const std::vector<std::uint64_t>& known) {
  auto expected_nonzero = known;
  std::vector<std::int16_t> expected_dc;
  const Walk expected = reference_walk(scan, data, expected_nonzero, expected_dc);

  std::deque<HuffmanTable> tables;
  std::deque<SkipTable> skips;
  WalkPlan plan{scan.pass, {}, scan.band_start, scan.band_end};
  for (const ReferenceBlock& block : scan.blocks) {
    plan.blocks.push_back({block.component, scan.dc_limit, &tables.emplace_back(block.dc),
                           &tables.emplace_back(block.ac), &skips.emplace_back(block.ac)});
  }
  const std::size_t size = data.size();
  data.resize(size + BitReader::padding);
  for (const auto instructions : {Instructions::portable, Instructions::best}) {
    auto nonzero = known;
    std::vector<std::int16_t> dc(known.size() * scan.blocks.size());
    const Walk walked = walk(plan, {data.data(), size}, known.size(), {nonzero.data(), dc.data()}, instructions);
    REQUIRE(walked == expected);
    if (expected.stop != Stop::finished) continue;
    REQUIRE(nonzero == expected_nonzero);
    REQUIRE(std::equal(expected_dc.begin(), expected_dc.end(), dc.begin()));
  }
  return expected.stop;
}

/// Any bits are a stream for a table that is nearly complete, so random bits reach deep into every pass.
class Generator {
 public:
  unsigned below(unsigned limit) { return random_() % limit; }

  ReferenceScan scan(Pass pass) {
    ReferenceScan made{.pass = pass, .dc_limit = 1 << below(16)};
    const bool ac_pass = pass == Pass::ac_first || pass == Pass::ac_refine;
    if (ac_pass) {
      made.band_start = 1 + below(8);
      made.band_end = below(2) == 0 ? 63 : made.band_start + below(56);
    }
    const unsigned longest_run = std::array{0, 1, 3, 15}[below(4)];
    const auto ac_symbol = [&] {
      if (below(10) == 0) return below(4) == 0 ? below(16) << 4 : 0;
      const unsigned size = pass == Pass::ac_refine && below(50) != 0 ? 1 : 1 + below(below(5) == 0 ? 15 : 4);
      return below(longest_run + 1) << 4 | size;
    };
    for (unsigned count = ac_pass ? 1 : 1 + below(4); count > 0; --count) {
      made.blocks.push_back({static_cast<int>(below(4)), table([&] { return below(16); }), table(ac_symbol)});
    }
    return made;
  }

  Buffer data() {
    Buffer bytes(below(1500));
    // Runs of ones lead to the long codes, and past them.
    const unsigned ones = std::array{0, 2, 20}[below(3)];
    for (auto& byte : bytes) byte = below(100) < ones ? 0xFF : below(256);
    return bytes;
  }

  std::vector<std::uint64_t> masks() {
    std::vector<std::uint64_t> made(1 + below(20));
    for (auto& mask : made) mask = below(4) == 0 ? random_() | random_() << 1 : random_() & random_() << 1;
    return made;
  }

 private:
  template <class MakeSymbol>
  HuffmanSpec table(MakeSymbol make_symbol) {
    Buffer& bytes = storage_.emplace_back(16);
    unsigned free_codes = 1;
    for (int length = 0; length < 16; ++length) {
      free_codes *= 2;
      bytes[length] = std::min(14U, length < 4 ? below(free_codes) : free_codes - 1 - below(2));
      free_codes -= bytes[length];
      for (int i = 0; i < bytes[length]; ++i) bytes.push_back(make_symbol());
    }
    return {Bytes(bytes).first(16), Bytes(bytes).subspan(16)};
  }

  std::mt19937_64 random_{1};
  std::deque<Buffer> storage_;
};

TEST_CASE("the tuned walk agrees with the reference on random tables and bits") {
  Generator generator;
  for (const Pass pass : {Pass::sequential, Pass::dc_first, Pass::dc_refine, Pass::ac_first, Pass::ac_refine}) {
    CAPTURE(static_cast<int>(pass));
    std::array<int, 4> outcomes{};
    for (int round = 0; round < 600; ++round) {
      const ReferenceScan scan = generator.scan(pass);
      const Buffer data = generator.data();
      ++outcomes[static_cast<int>(compare(scan, data, generator.masks()))];
    }
    CHECK(outcomes[static_cast<int>(Stop::finished)] > 50);
    if (pass != Pass::dc_first && pass != Pass::dc_refine) CHECK(std::ranges::count(outcomes, 0) == 0);
  }
}

TEST_CASE("the tuned walk agrees with the reference on a real scan, whole and damaged") {
  for (const int quality : {30, 100}) {
    const std::string file = make_jpeg({.width = 64, .height = 48, .channels = 1, .quality = quality});
    const auto tables = std::make_unique<Tables>();
    Cursor cursor(as_bytes(file));
    cursor.skip(2);
    for (int code = 0; code != marker::start_of_scan;) {
      code = cursor.u16() & 0xFF;
      const Cursor body = cursor.part(cursor.u16() - 2, "a segment");
      if (code == marker::huffman_tables) read_huffman_tables(body, *tables);
    }
    DataReader reader(file.size());
    const Bytes data = reader.read(cursor);
    const ReferenceScan scan{.blocks = {{0, tables->dc[0].spec, tables->ac[0].spec}}, .dc_limit = 1024};
    const std::vector<std::uint64_t> masks(48);

    CHECK(compare(scan, {data.begin(), data.end()}, masks) == Stop::finished);
    for (std::size_t at = 0; at < data.size(); at += 1 + data.size() / 150) {
      Buffer flipped(data.begin(), data.end());
      flipped[at] ^= 1 << at % 8;
      compare(scan, flipped, masks);
      CHECK(compare(scan, {data.data(), data.data() + at}, masks) == Stop::data_ended);
    }
  }
}

}  // namespace
}  // namespace datavet::image::test
