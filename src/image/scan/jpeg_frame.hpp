#pragma once

#include <array>
#include <optional>
#include <vector>

#include "image/facts.hpp"
#include "image/scan/jpeg_walk.hpp"

// The headers and tables of a JPEG. What libjpeg stops on is refused here too, and what it lets pass is let pass.
namespace datavet::image::jpeg {

struct Component {
  int id = 0;
  int across = 1;  ///< Its blocks in an interleaved MCU.
  int down = 1;
  int quantisation_table = 0;
  /// For each coefficient, the lowest bit that the scans so far have sent; -1 before the first.
  std::array<std::int8_t, 64> precision{};
  std::vector<std::uint64_t> nonzero;  ///< See `WalkNotes`.
};

struct Frame {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  bool progressive = false;
  bool arithmetic = false;
  int most_across = 1;
  int most_down = 1;
  std::vector<Component> components;

  /// Whether the scans so far send every bit of every coefficient.
  bool complete() const;
};

/// A Huffman table, with the decoders that have been built from it: a scan builds only those that it uses.
struct HuffmanSlot {
  HuffmanSpec spec;
  std::optional<HuffmanTable> table;
  std::shared_ptr<const SkipTable> skip;
};

struct Tables {
  std::array<std::optional<int>, 4> dc_steps;  ///< The first entry of each quantisation table.
  std::array<HuffmanSlot, 4> dc;
  std::array<HuffmanSlot, 4> ac;
  std::size_t restart_interval = 0;  ///< In MCUs; 0 for none.
};

struct ScanHeader {
  WalkPlan plan;
  std::size_t mcus = 0;
  std::size_t components = 0;
  int low_bit = 0;  ///< The bits of each coefficient below this come in later scans.
  /// False for arithmetic coding, and for motion JPEG frames, which count on the decoder to know their tables.
  bool walkable = true;
};

/// `coding` is the low four bits of the frame's marker.
Frame read_frame(int coding, Cursor segment, std::uint64_t max_pixels, Facts& facts);
void read_quantisation_tables(Cursor segment, Tables& tables);
void read_huffman_tables(Cursor segment, Tables& tables);
/// The plan points into `tables`. The frame's components note what the scan sends.
ScanHeader read_scan_header(Cursor segment, Frame& frame, Tables& tables);

}  // namespace datavet::image::jpeg
