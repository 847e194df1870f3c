#include "image/scan/jpeg_flatten.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "image/scan/jpeg_data.hpp"

namespace datavet::image::jpeg {
namespace {

using Buffer = std::vector<std::uint8_t>;

/// Each size of a DC difference is its own code, in this many bits. The only AC code is a 0 that ends the block.
constexpr unsigned size_code_length = 4;
constexpr int largest_size = 13;
constexpr int largest_value = (1 << (largest_size - 1)) - 1;

void put(Buffer& out, std::initializer_list<std::size_t> bytes) {
  for (const std::size_t byte : bytes) out.push_back(static_cast<std::uint8_t>(byte));
}

void put_segment(Buffer& out, std::size_t code, Bytes body) {
  put(out, {0xFF, code, (body.size() + 2) >> 8, body.size() + 2});
  out.insert(out.end(), body.begin(), body.end());
}

Buffer huffman_tables() {
  Buffer body(17);
  body[size_code_length] = largest_size + 1;
  for (std::uint8_t size = 0; size <= largest_size; ++size) body.push_back(size);
  put(body, {0x10, 1});
  body.resize(body.size() + 16);
  return body;
}

void put_headers(Buffer& out, const Frame& frame, const Tables& tables, const ScanHeader& scan) {
  Buffer steps;
  Buffer frame_header;
  put(frame_header, {8, frame.height >> 8, frame.height, frame.width >> 8, frame.width, scan.components});
  for (std::size_t index = 0; index < scan.components; ++index) {
    const Component& component = frame.components[index];
    const std::size_t step =
        std::min(tables.dc_steps[component.quantisation_table].value_or(1) << scan.low_bit, 0x7FFF);
    put(steps, {0x10 | index});
    for (int coefficient = 0; coefficient < 64; ++coefficient) put(steps, {step >> 8, step});
    put(frame_header, {static_cast<std::size_t>(component.id),
                       static_cast<std::size_t>(component.across << 4 | component.down), index});
  }
  Buffer scan_header;
  put(scan_header, {scan.components});
  int previous = -1;
  for (const Block& block : scan.plan.blocks) {
    if (std::exchange(previous, block.component) == block.component) continue;
    put(scan_header, {static_cast<std::size_t>(frame.components[block.component].id), 0});
  }
  put(scan_header, {0, 63, 0});

  put_segment(out, marker::quantisation_tables, steps);
  put_segment(out, marker::first_frame, frame_header);
  put_segment(out, marker::huffman_tables, huffman_tables());
  put_segment(out, marker::start_of_scan, scan_header);
}

void put_blocks(Buffer& out, const std::vector<Block>& blocks, std::span<const std::int16_t> dc) {
  // A block takes at most 18 bits, and each byte of them may need stuffing.
  const std::size_t start = out.size();
  out.resize(start + 5 * dc.size() + 4);
  std::uint8_t* end = &out[start];
  std::uint64_t bits = 0;
  unsigned pending = 0;
  const auto flush = [&] {
    while (pending >= 8) {
      pending -= 8;
      const auto byte = static_cast<std::uint8_t>(bits >> pending);
      *end = byte;
      end += byte == 0xFF ? 2 : 1;
    }
  };
  std::array<int, 4> previous{};
  for (auto next = dc.begin(); next != dc.end();) {
    for (const Block& block : blocks) {
      const int value = std::clamp<int>(*next++, -largest_value, largest_value);
      const int difference = value - std::exchange(previous[block.component], value);
      // Without a branch, since whether a difference is 0 or negative cannot be foreseen.
      const unsigned size = std::bit_width(2U * std::abs(difference) + 1) - 1;
      const unsigned stored = (difference + (difference >> 31)) & ((1U << size) - 1);
      bits = ((bits << size_code_length | size) << size | stored) << 1;
      pending += size_code_length + size + 1;
      if (pending >= 40) flush();
    }
  }
  bits = bits << 7 | 0x7F;
  pending += 7;
  flush();
  out.resize(end - out.data());
}

}  // namespace

Buffer write_flattened(const Frame& frame, const Tables& tables, const ScanHeader& scan,
                       std::span<const Segment> copied, std::span<const std::int16_t> dc) {
  Buffer out;
  put(out, {0xFF, marker::start_of_image});
  for (const Segment& segment : copied) put_segment(out, segment.marker, segment.body);
  put_headers(out, frame, tables, scan);
  put_blocks(out, scan.plan.blocks, dc);
  put(out, {0xFF, marker::end_of_image});
  // libjpeg-turbo takes its slow path wherever fewer than 512 bytes for each block of an MCU are left.
  out.resize(out.size() + 512 * scan.plan.blocks.size());
  return out;
}

}  // namespace datavet::image::jpeg
