#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

#include "image/scan/fault.hpp"
#include "image/scan/raster.hpp"
#include "image/scan/scan.hpp"

namespace datavet::image {
namespace {

struct PnmHeader {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  int channels = 1;
  bool in_text = false;
  bool bitmap = false;
  bool floating = false;
  std::endian order = std::endian::big;
  std::uint32_t white = 1;

  std::size_t sample_size() const { return floating ? 4 : 1 + (white > 255); }
  std::uint64_t row_size() const { return bitmap ? (width + 7) / 8 : std::uint64_t{width} * channels * sample_size(); }
};

/// The next letter outside comments.
char next_letter(Cursor& file) {
  for (;;) {
    char letter = static_cast<char>(file.u8());
    if (letter != '#') return letter;
    while (letter != '\n' && letter != '\r') letter = static_cast<char>(file.u8());
  }
}

bool is_space(unsigned char letter) { return std::isspace(letter) != 0; }

template <class Number>
Number read_number(Cursor& file, std::size_t longest = 11) {
  std::string word;
  while (word.size() < longest && (word.empty() || !file.at_end())) {
    const char letter = next_letter(file);
    if (!is_space(letter)) {
      word += letter;
    } else if (!word.empty()) {
      break;
    }
  }
  Number number{};
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  require(word.size() <= 10 && error == std::errc() && end == word.data() + word.size(), "a number is malformed");
  return number;
}

PnmHeader read_pnm_header(Cursor& file) {
  const char kind = file.text(3)[1];
  PnmHeader header{.channels = kind == '3' || kind == '6' ? 3 : 1,
                   .in_text = kind <= '3',
                   .bitmap = kind == '1' || kind == '4',
                   .floating = kind == 'f'};
  header.width = read_number<std::uint32_t>(file);
  header.height = read_number<std::uint32_t>(file);
  if (header.floating) {
    const auto scale = read_number<double>(file);
    require(scale != 0 && std::isfinite(scale), "the header has an impossible scale");
    if (scale < 0) header.order = std::endian::little;
  } else if (!header.bitmap) {
    header.white = read_number<std::uint32_t>(file);
    require(header.white > 0 && header.white <= 0xFFFF, "the header has an impossible largest value");
  }
  return header;
}

std::uint32_t read_text_sample(Cursor& file, const PnmHeader& header) {
  // The digits of a bitmap need no space between them.
  const auto sample = read_number<std::uint32_t>(file, header.bitmap ? 1 : 11);
  require(sample <= header.white, "a sample is larger than the header allows");
  return sample;
}

/// Like Pillow, stretches the samples to the whole range of their type.
template <class Sample>
void unpack_integers(Cursor file, const PnmHeader& header, Raster& raster) {
  const double scale = static_cast<Sample>(-1) / static_cast<double>(header.white);
  auto out = raster.allocate<Sample>().begin();
  for (std::uint32_t y = 0; y < header.height; ++y) {
    Cursor row(header.in_text ? Bytes() : file.take(header.row_size()));
    const auto next = [&](std::size_t x) -> std::uint32_t {
      if (header.in_text) return read_text_sample(file, header);
      return header.bitmap ? packed_sample(row.rest(), x, 1) : row.number(header.sample_size());
    };
    for (std::size_t x = 0; x < header.width; ++x, out += header.channels) {
      for (int channel = header.channels - 1; channel >= 0; --channel) {
        const std::uint32_t sample = std::min(next(x), header.white);
        out[channel] = static_cast<Sample>(std::lrint(scale * (header.bitmap ? 1 - sample : sample)));
      }
    }
  }
}

void unpack_floats(Cursor data, Raster& raster) {
  auto& samples = raster.allocate<float>();
  for (std::size_t y = raster.height; y-- > 0;) {
    for (std::size_t x = 0; x < raster.width; ++x) samples[y * raster.width + x] = std::bit_cast<float>(data.u32());
  }
}

}  // namespace

Scan scan_pnm(Bytes file, ScanOptions options, Facts& facts) {
  Cursor cursor(file);
  const PnmHeader header = read_pnm_header(cursor);
  facts.colour = header.channels == 1 ? Colour::grey : Colour::rgb;
  facts.bits = header.bitmap ? 1 : 8 * header.sample_size();
  facts.floating = header.floating;
  set_size(facts, header.width, header.height, options.max_pixels);
  if (header.in_text) {
    for (auto left = std::uint64_t{header.width} * header.height * header.channels; left > 0; --left) {
      read_text_sample(cursor, header);
    }
  } else {
    cursor.skip(header.row_size() * header.height);
  }
  return {.proved = true};
}

Raster unpack_pnm(Bytes file) {
  Cursor cursor(file);
  const PnmHeader header = read_pnm_header(cursor);
  Raster raster{header.width, header.height, header.channels};
  if (header.floating) {
    unpack_floats(Cursor(cursor.rest(), header.order), raster);
  } else if (header.sample_size() == 2) {
    unpack_integers<std::uint16_t>(cursor, header, raster);
  } else {
    unpack_integers<std::uint8_t>(cursor, header, raster);
  }
  return raster;
}

}  // namespace datavet::image
