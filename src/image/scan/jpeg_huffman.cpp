#include "image/scan/jpeg_huffman.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "image/scan/fault.hpp"

namespace datavet::image::jpeg {

HuffmanTable::HuffmanTable(const HuffmanSpec& spec) : symbols_(spec.symbols) {
  std::uint32_t code = 0;
  std::uint16_t index = 0;
  for (std::uint8_t length = 1; length <= 16; ++length) {
    const int count = spec.counts[length - 1];
    first_symbols_[length] = index;
    code_ends_[length] = code + (count << (16 - length));
    // A code of all ones is forbidden, since that is what pads the last byte.
    require(code_ends_[length] < 1 << 16, "a Huffman table has more codes than their lengths allow");
    for (int i = 0; length <= short_length && i < count; ++i) {
      const int copies = 1 << (short_length - length);
      std::fill_n(&short_codes_[(code >> (16 - short_length)) + i * copies], copies,
                  Symbol{length, spec.symbols[index + i]});
    }
    code = code_ends_[length];
    index += count;
  }
}

SkipTable::SkipTable(const HuffmanSpec& spec) {
  for (int width = 1; width <= window; ++width) {
    // In a narrower table, 0 adds nothing to the symbols that came before.
    const std::uint16_t unusable = width == window ? no_entry << advance_shift : 0;
    std::uint16_t* next = &entries_[1 << width];
    auto symbol = spec.symbols.begin();
    for (int length = 1; length <= width; ++length) {
      for (int i = 0; i < spec.counts[length - 1]; ++i, ++symbol) {
        const int run = *symbol >> 4;
        const int size = *symbol & 15;
        const bool ends = size == 0 && run != 15;
        const auto first =
            static_cast<std::uint16_t>(length + size + ((ends ? end_of_block : run + 1) << advance_shift));
        const int spare = width - length - size;
        if (size > largest_size) {
          next = std::fill_n(next, 1 << (width - length), unusable);
          continue;
        }
        if (ends || spare <= 0) {
          next = std::fill_n(next, 1 << (width - length), first);
          continue;
        }
        const std::uint16_t* followers = &entries_[1 << spare];
        for (int value = 0; value < 1 << size; ++value) {
          next = std::transform(followers, followers + (1 << spare), next, [&](int rest) { return first + rest; });
        }
      }
    }
    std::fill(next, entries_.data() + (2 << width), unusable);
  }
}

std::shared_ptr<const SkipTable> skip_table_for(const HuffmanSpec& spec) {
  constexpr std::size_t most_kept = 12;
  using Kept = std::pair<std::string, std::shared_ptr<const SkipTable>>;
  thread_local std::vector<Kept> recent;  // The most recently used comes last.
  const std::string key = std::string(as_text(spec.counts)) + std::string(as_text(spec.symbols));
  if (const auto found = std::ranges::find(recent, key, &Kept::first); found != recent.end()) {
    std::rotate(found, found + 1, recent.end());
  } else {
    if (recent.size() == most_kept) recent.erase(recent.begin());
    recent.emplace_back(key, std::make_shared<SkipTable>(spec));
  }
  return recent.back().second;
}

}  // namespace datavet::image::jpeg
