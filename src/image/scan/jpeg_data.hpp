#pragma once

#include <memory>

#include "image/scan/jpeg_frame.hpp"

// The data between a JPEG's markers: restart intervals, byte stuffing, and what a walk's end means for the file.
namespace datavet::image::jpeg {

namespace marker {
inline constexpr int temporary = 0x01;
inline constexpr int first_frame = 0xC0;
inline constexpr int huffman_tables = 0xC4;
inline constexpr int reserved_frame = 0xC8;
inline constexpr int arithmetic_tables = 0xCC;
inline constexpr int last_frame = 0xCF;
inline constexpr int first_restart = 0xD0;
inline constexpr int last_restart = 0xD7;
inline constexpr int start_of_image = 0xD8;
inline constexpr int end_of_image = 0xD9;
inline constexpr int start_of_scan = 0xDA;
inline constexpr int quantisation_tables = 0xDB;
inline constexpr int line_count = 0xDC;
inline constexpr int restart_interval = 0xDD;
inline constexpr int first_application = 0xE0;
inline constexpr int last_application = 0xEF;
inline constexpr int comment = 0xFE;
}  // namespace marker

/// Reads up to the next marker, and holds what came before it without the zeros stuffed after each 0xFF.
class DataReader {
 public:
  explicit DataReader(std::size_t file_size);

  /// The result is followed by `BitReader::padding` zeros, and lasts until the next call.
  Bytes read(Cursor& file);

 private:
  std::unique_ptr<std::uint8_t[]> buffer_;
};

/// The code of the marker at which `DataReader::read` stopped; nothing at the end of the file.
std::optional<int> peek_marker(Cursor file);

/// Suspects damage if `bytes`, which no decoder will look at, are more than padding.
void check_leftover(Bytes bytes, const Cursor& file, Facts& facts);

/// Walks all the data of a scan, and leaves `file` at the marker after it. `dc` is empty, or takes a value a block.
void check_scan_data(Cursor& file, DataReader& reader, const ScanHeader& header, std::size_t restart_interval,
                     Frame& frame, std::span<std::int16_t> dc, Facts& facts);

}  // namespace datavet::image::jpeg
