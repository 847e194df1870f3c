#pragma once

#include "image/scan/jpeg_walk.hpp"

namespace datavet::image::test {

struct ReferenceBlock {
  int component = 0;
  jpeg::HuffmanSpec dc;
  jpeg::HuffmanSpec ac;
};

struct ReferenceScan {
  jpeg::Pass pass = jpeg::Pass::sequential;
  std::vector<ReferenceBlock> blocks;
  unsigned band_start = 0;
  unsigned band_end = 63;
  int dc_limit = 0;
};

/// What `jpeg::walk` must do, written a bit and a coefficient at a time as the standard describes it. There is an MCU
/// for each mask of `nonzero`. The DC values are appended to `dc`.
jpeg::Walk reference_walk(const ReferenceScan& scan, Bytes data, std::vector<std::uint64_t>& nonzero,
                          std::vector<std::int16_t>& dc);

}  // namespace datavet::image::test
