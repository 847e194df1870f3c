#pragma once

#include <vector>

#include "image/scan/jpeg_huffman.hpp"

// Follows the Huffman codes of a scan without reconstructing a pixel. This is where a check spends its time.
namespace datavet::image::jpeg {

enum class Pass : std::uint8_t { sequential, dc_first, dc_refine, ac_first, ac_refine };

/// One of the blocks of an MCU, with the tables that its pass needs.
struct Block {
  int component = 0;
  int dc_limit = 0;  ///< The largest magnitude of a coded DC value that 8-bit samples can give.
  const HuffmanTable* dc = nullptr;
  const HuffmanTable* ac = nullptr;
  const SkipTable* skip = nullptr;
};

struct WalkPlan {
  Pass pass = Pass::sequential;
  std::vector<Block> blocks;  ///< At most 10; exactly 1 in an AC pass.
  unsigned band_start = 0;    ///< The coefficients of an AC pass, both ends included.
  unsigned band_end = 63;
};

enum class Stop : std::uint8_t { finished, data_ended, invalid_code, run_too_long };

struct Walk {
  Stop stop = Stop::finished;
  std::size_t mcus = 0;  ///< How many were whole.
  std::size_t bits = 0;  ///< How many were read, if the walk finished.
  bool dc_out_of_range = false;

  bool operator==(const Walk&) const = default;
};

enum class Instructions : std::uint8_t { portable, best };

/// What a walk keeps of the coefficients. Both begin at its first MCU.
struct WalkNotes {
  /// For an AC pass, a mask for each MCU of the coefficients that are not zero, which is all that a later pass needs to
  /// know of them. It is read and brought up to date.
  std::uint64_t* nonzero = nullptr;
  /// If not null, takes the DC value of each block of a sequential or first DC pass.
  std::int16_t* dc = nullptr;
};

/// Walks the `mcus` MCUs of one restart interval. `data` is unstuffed, and followed by `BitReader::padding` zeros.
Walk walk(const WalkPlan& plan, Bytes data, std::size_t mcus, WalkNotes notes,
          Instructions instructions = Instructions::best);

}  // namespace datavet::image::jpeg
