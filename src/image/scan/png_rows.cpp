#include "image/scan/png_rows.hpp"

#include <fmt/core.h>
#include <libdeflate.h>

#include <array>

#include "image/scan/fault.hpp"
#include "image/scan/inflater.hpp"

namespace datavet::image::png {
namespace {

/// libdeflate is several times as fast as zlib, but needs room for all of its output.
constexpr std::uint64_t most_bytes_at_once = std::uint64_t{128} << 20;

struct RowGroup {
  std::uint64_t rows = 0;
  std::uint64_t row_size = 0;  ///< With the filter byte.
};

/// One group, or one for each pass of an interlaced image that has any pixels.
std::vector<RowGroup> row_groups(const Layout& layout) {
  struct Grid {
    std::uint64_t left, top, step_across, step_down;
  };
  static constexpr auto adam7 = std::to_array<Grid>(
      {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}});
  static constexpr Grid whole{0, 0, 1, 1};
  std::vector<RowGroup> groups;
  for (const Grid& grid : layout.interlaced ? std::span<const Grid>(adam7) : std::span(&whole, 1)) {
    const auto columns = (layout.width + grid.step_across - 1 - grid.left) / grid.step_across;
    const auto rows = (layout.height + grid.step_down - 1 - grid.top) / grid.step_down;
    if (columns > 0 && rows > 0) groups.push_back({rows, 1 + (columns * layout.bits_per_pixel + 7) / 8});
  }
  return groups;
}

void check_filter(int filter) { require(filter <= 4, "a row of pixels has an unknown filter"); }

Rows inflate_at_once(Bytes packed, std::size_t size) {
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  Rows rows{std::make_unique_for_overwrite<std::uint8_t[]>(size)};
  rows.bytes = {rows.storage.get(), size};
  const auto result =
      libdeflate_zlib_decompress(inflater.get(), packed.data(), packed.size(), rows.storage.get(), size, nullptr);
  return result == LIBDEFLATE_SUCCESS ? std::move(rows) : Rows{};
}

/// Needs little memory, and can say what is wrong and where.
void check_in_pieces(Bytes packed, const std::vector<RowGroup>& groups, std::uint64_t total, Facts& facts) {
  Inflater inflater(packed);
  std::vector<std::uint8_t> piece(65'536);
  std::uint64_t done = 0;
  for (const RowGroup& group : groups) {
    const std::uint64_t end = done + group.rows * group.row_size;
    for (std::uint64_t next_row = done; done < end;) {
      const std::size_t wanted = std::min<std::uint64_t>(piece.size(), end - done);
      const std::size_t size = inflater.read({piece.data(), wanted});
      for (; next_row < done + size; next_row += group.row_size) check_filter(piece[next_row - done]);
      done += size;
      if (size == wanted) continue;
      const auto where = fmt::format("{}% of the way through the picture", 100 * done / total);
      if (inflater.broken()) throw Fault::corrupt("the compressed pixel data is invalid, " + where);
      throw Fault::truncated("the pixel data ends " + where);
    }
  }
  const bool surplus = inflater.read({piece.data(), 1}) > 0;
  require(!inflater.broken(), "the pixel data does not match its checksum");
  if (surplus) suspect(facts, "there is more pixel data than the header calls for");
  if (!inflater.ended()) suspect(facts, "the pixel data has no checksum");
}

void append(std::vector<std::uint8_t>& file, Bytes bytes) { file.insert(file.end(), bytes.begin(), bytes.end()); }

void append_u32(std::vector<std::uint8_t>& file, std::uint32_t value) {
  for (const int shift : {24, 16, 8, 0}) file.push_back(static_cast<std::uint8_t>(value >> shift));
}

void append_chunk(std::vector<std::uint8_t>& file, std::string_view type, Bytes head, Bytes body = {}) {
  append_u32(file, head.size() + body.size());
  const std::size_t start = file.size();
  for (const Bytes part : {as_bytes(type), head, body}) append(file, part);
  append_u32(file, libdeflate_crc32(0, &file[start], file.size() - start));
}

}  // namespace

Rows check_rows(Bytes packed, const Layout& layout, Facts& facts) {
  const auto groups = row_groups(layout);
  std::uint64_t total = 0;
  for (const RowGroup& group : groups) total += group.rows * group.row_size;

  Rows rows = total <= most_bytes_at_once ? inflate_at_once(packed, total) : Rows{};
  if (rows.bytes.empty()) {
    check_in_pieces(packed, groups, total, facts);
    return rows;
  }
  Cursor cursor(rows.bytes);
  for (const RowGroup& group : groups) {
    for (std::uint64_t row = 0; row < group.rows; ++row) check_filter(cursor.take(group.row_size)[0]);
  }
  return rows;
}

Raster raster_of(Bytes rows, const Layout& layout) {
  Raster raster{static_cast<std::uint32_t>(layout.width), static_cast<std::uint32_t>(layout.height),
                layout.bits_per_pixel / 8};
  raster.is_red_first = true;
  const std::size_t row_size = std::size_t{raster.width} * raster.channels;
  auto& samples = raster.samples.emplace<std::vector<std::uint8_t>>();
  samples.reserve(row_size * raster.height);
  for (Cursor cursor(rows); !cursor.at_end();) append(samples, cursor.take(1 + row_size).subspan(1));
  return raster;
}

std::vector<std::uint8_t> store_rows(std::span<const Bytes> chunks, Bytes rows) {
  constexpr std::size_t longest_block = 65'535;
  std::vector<std::uint8_t> file;
  file.reserve(rows.size() + rows.size() / 1024 + 2048);
  append(file, as_bytes("\x89PNG\r\n\x1A\n"));
  for (const Bytes chunk : chunks) append(file, chunk);

  append_chunk(file, "IDAT", as_bytes("\x78\x01"));  // The zlib header.
  for (Cursor cursor(rows); !cursor.at_end();) {
    const Bytes block = cursor.take(std::min(cursor.remaining(), longest_block));
    const auto low = static_cast<std::uint8_t>(block.size());
    const auto high = static_cast<std::uint8_t>(block.size() >> 8);
    const std::array<std::uint8_t, 5> head{cursor.at_end(), low, high, static_cast<std::uint8_t>(~low),
                                           static_cast<std::uint8_t>(~high)};
    append_chunk(file, "IDAT", head, block);
  }
  std::vector<std::uint8_t> checksum;
  append_u32(checksum, libdeflate_adler32(1, rows.data(), rows.size()));
  append_chunk(file, "IDAT", checksum);
  append_chunk(file, "IEND", {});
  return file;
}

}  // namespace datavet::image::png
