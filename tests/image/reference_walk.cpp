#include "image/reference_walk.hpp"

#include <cstdlib>

namespace datavet::image::test {
namespace {

using jpeg::Pass;
using jpeg::Stop;

struct ReferenceWalker {
  const ReferenceScan& scan;
  Bytes data;
  std::vector<std::int16_t>& dc_values;
  std::size_t position = 0;
  int empty_blocks = 0;
  std::array<std::int64_t, 4> dc{};
  bool dc_out_of_range = false;

  int bits(int count) {
    int value = 0;
    for (; count > 0; --count, ++position) {
      value = 2 * value + (position / 8 < data.size() ? data[position / 8] >> (7 - position % 8) & 1 : 0);
    }
    return value;
  }

  /// -1 if no code matches, and then nothing counts as read.
  int symbol(const jpeg::HuffmanSpec& table) {
    int code = 0;
    int first_code = 0;
    int first_index = 0;
    for (const int count : table.counts) {
      code = 2 * code + bits(1);
      if (code - first_code < count) return table.symbols[first_index + code - first_code];
      first_index += count;
      first_code = 2 * (first_code + count);
    }
    position -= 16;
    return -1;
  }

  Stop read_dc(const ReferenceBlock& block) {
    const int size = symbol(block.dc);
    if (size < 0) return Stop::invalid_code;
    int difference = bits(size);
    if (size > 0 && difference < 1 << (size - 1)) difference -= (1 << size) - 1;
    dc[block.component] += difference;
    dc_values.push_back(static_cast<std::int16_t>(dc[block.component]));
    if (std::abs(dc[block.component]) > scan.dc_limit) dc_out_of_range = true;
    return Stop::finished;
  }

  Stop read_ac(const ReferenceBlock& block, std::uint64_t& nonzero) {
    const bool sequential = scan.pass == Pass::sequential;
    if (empty_blocks > 0) {
      --empty_blocks;
      return Stop::finished;
    }
    for (unsigned index = sequential ? 1 : scan.band_start; index <= scan.band_end; ++index) {
      const int value = symbol(block.ac);
      if (value < 0) return Stop::invalid_code;
      const int run = value / 16;
      const int size = value % 16;
      if (size == 0 && run < 15) {
        if (!sequential) empty_blocks = (1 << run) + bits(run) - 1;
        break;
      }
      bits(size);
      index += run;
      if (index > scan.band_end) return Stop::run_too_long;
      if (size > 0 && !sequential) nonzero |= std::uint64_t{1} << index;
    }
    return Stop::finished;
  }

  Stop refine_ac(const ReferenceBlock& block, std::uint64_t& nonzero) {
    const auto is_set = [&](unsigned at) { return (nonzero >> at & 1) != 0; };
    unsigned index = scan.band_start;
    for (; empty_blocks == 0 && index <= scan.band_end; ++index) {
      const std::size_t start = position;
      const int value = symbol(block.ac);
      if (value < 0 || value % 16 > 1) {
        position = start;
        return Stop::invalid_code;
      }
      int run = value / 16;
      if (value % 16 == 0 && run < 15) {
        empty_blocks = (1 << run) + bits(run);
        break;
      }
      bits(value % 16);
      int corrections = 0;
      for (; index <= scan.band_end && (is_set(index) || run-- > 0); ++index) corrections += is_set(index) ? 1 : 0;
      if (index > scan.band_end) return Stop::run_too_long;
      position += corrections;
      if (value % 16 == 1) nonzero |= std::uint64_t{1} << index;
    }
    if (empty_blocks == 0) return Stop::finished;
    for (; index <= scan.band_end; ++index) position += is_set(index) ? 1 : 0;
    --empty_blocks;
    return Stop::finished;
  }

  Stop read_block(const ReferenceBlock& block, std::uint64_t& nonzero) {
    switch (scan.pass) {
      case Pass::sequential: return read_dc(block) == Stop::finished ? read_ac(block, nonzero) : Stop::invalid_code;
      case Pass::dc_first: return read_dc(block);
      case Pass::ac_first: return read_ac(block, nonzero);
      case Pass::ac_refine: return refine_ac(block, nonzero);
      case Pass::dc_refine: break;
    }
    bits(1);
    return Stop::finished;
  }
};

}  // namespace

jpeg::Walk reference_walk(const ReferenceScan& scan, Bytes data, std::vector<std::uint64_t>& nonzero,
                          std::vector<std::int16_t>& dc) {
  ReferenceWalker walker{scan, data, dc};
  for (std::size_t mcu = 0; mcu < nonzero.size(); ++mcu) {
    for (const ReferenceBlock& block : scan.blocks) {
      const Stop stop = walker.read_block(block, nonzero[mcu]);
      if (walker.position > 8 * data.size()) return {Stop::data_ended, mcu};
      if (stop != Stop::finished) return {stop, mcu};
    }
  }
  return {Stop::finished, nonzero.size(), walker.position, walker.dc_out_of_range};
}

}  // namespace datavet::image::test
