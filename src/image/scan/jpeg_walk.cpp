#include "image/scan/jpeg_walk.hpp"

#include <bit>
#include <cstdlib>

namespace datavet::image::jpeg {
namespace {

/// The index of set bit number `rank` of `mask`, counting from 0; 64 if it has too few.
template <bool HasBmi2>
unsigned select_bit(std::uint64_t mask, unsigned rank) {
#ifdef __x86_64__
  if constexpr (HasBmi2) {
    // The intrinsic is refused in a function that gets its target only by being inlined.
    asm("pdep %2, %1, %0" : "=r"(mask) : "r"(std::uint64_t{1} << rank), "r"(mask));
    return std::countr_zero(mask);
  }
#endif
  for (; rank > 0; --rank) mask &= mask - 1;
  return std::countr_zero(mask);
}

using DcValues = std::array<std::int64_t, 4>;

/// The state of one restart interval. Each step reads one block, and returns `finished` if that was sound.
template <bool HasBmi2>
class Walker {
 public:
  /// The DC values live outside, since a member that is indexed would keep all the others out of registers.
  Walker(const WalkPlan& plan, Bytes data, DcValues& dc, std::int16_t* dc_out)
      : plan_(plan), reader_(data), dc_(dc), dc_out_(dc_out) {}

  Walk walk(std::size_t mcus, std::uint64_t* nonzero) {
    switch (plan_.pass) {
      case Pass::sequential: return each_mcu(mcus, [&](std::size_t) { return mcu<true>(); });
      case Pass::dc_first: return each_mcu(mcus, [&](std::size_t) { return mcu<false>(); });
      case Pass::dc_refine: return each_mcu(mcus, [&](std::size_t) { return refine_dc(); });
      case Pass::ac_first: return each_mcu(mcus, [&](std::size_t index) { return first_ac(nonzero[index]); });
      case Pass::ac_refine: break;
    }
    return each_mcu(mcus, [&](std::size_t index) { return refine_ac(nonzero[index]); });
  }

 private:
  template <class Step>
  Walk each_mcu(std::size_t mcus, Step step) {
    for (std::size_t index = 0; index < mcus; ++index) {
      const Stop stop = step(index);
      // Whatever was found in the padding, the fault is that the data ended.
      if (reader_.overrun()) [[unlikely]] {
        return {Stop::data_ended, index};
      }
      if (stop != Stop::finished) [[unlikely]] {
        return {stop, index};
      }
    }
    return {Stop::finished, mcus, reader_.position(), dc_out_of_range_};
  }

  template <bool WithAc>
  Stop mcu() {
    for (const Block& block : plan_.blocks) {
      if (!read_dc(block)) return Stop::invalid_code;
      if constexpr (WithAc) {
        if (const Stop stop = skip_ac(block); stop != Stop::finished) return stop;
      }
    }
    return Stop::finished;
  }

  bool read_dc(const Block& block) {
    const Symbol symbol = block.dc->decode(reader_.peek_and_refill());
    if (symbol.length == 0) return false;
    const std::uint64_t bits = reader_.peek() << symbol.length;
    reader_.drop(symbol.length + symbol.value);
    // A difference is negative if its first bit is 0, and is then stored with all its bits flipped.
    const std::int64_t negative = ~(static_cast<std::int64_t>(bits) >> 63);
    const auto magnitude = static_cast<std::int64_t>((bits ^ negative) >> 1 >> (63 - symbol.value));
    const std::int64_t value = dc_[block.component] += (magnitude ^ negative) - negative;
    dc_out_of_range_ |= std::abs(value) > block.dc_limit;
    if (dc_out_ != nullptr) *dc_out_++ = static_cast<std::int16_t>(value);
    return true;
  }

  Stop skip_ac(const Block& block) {
    const SkipTable& table = *block.skip;
    unsigned index = 1;
    unsigned entry = 0;
    const auto skip_within_block = [&](std::uint64_t bits) {
      entry = table.entry(bits);
      index += entry >> SkipTable::advance_shift;
      if (index >= 64) return false;
      reader_.drop(entry & 63);
      return true;
    };
    for (;;) {
      // One refill is enough for two entries.
      while (skip_within_block(reader_.peek_and_refill()) && skip_within_block(reader_.peek())) continue;
      if (index - SkipTable::end_of_block < 64 || index == 64) [[likely]] {
        reader_.drop(entry & 63);
        return Stop::finished;
      }
      // The code is long, or the block fills up without an end symbol and the entry has read into the next one.
      index -= entry >> SkipTable::advance_shift;
      reader_.refill();
      const Symbol symbol = block.ac->decode(reader_.peek());
      if (symbol.length == 0) return Stop::invalid_code;
      const unsigned run = symbol.value >> 4;
      const unsigned size = symbol.value & 15;
      reader_.drop(symbol.length + size);
      if (size == 0 && run != 15) return Stop::finished;
      index += run + 1;
      if (index >= 64) return index == 64 ? Stop::finished : Stop::run_too_long;
    }
  }

  Stop refine_dc() {
    reader_.skip(plan_.blocks.size());
    return Stop::finished;
  }

  /// Reads how many blocks after this one have nothing new in the band.
  void read_empty_run(unsigned magnitude) { empty_blocks_ = (1U << magnitude) + reader_.take(magnitude) - 1; }

  Stop first_ac(std::uint64_t& nonzero) {
    if (empty_blocks_ > 0) {
      --empty_blocks_;
      return Stop::finished;
    }
    const HuffmanTable& table = *plan_.blocks[0].ac;
    const unsigned band_end = plan_.band_end;
    std::uint64_t found = 0;
    for (unsigned index = plan_.band_start; index <= band_end; ++index) {
      reader_.refill();
      const Symbol symbol = table.decode(reader_.peek());
      if (symbol.length == 0) return Stop::invalid_code;
      const unsigned run = symbol.value >> 4;
      const unsigned size = symbol.value & 15;
      reader_.drop(symbol.length + size);
      if (size == 0 && run != 15) {
        read_empty_run(run);
        break;
      }
      index += run;
      if (index > band_end) return Stop::run_too_long;
      found |= std::uint64_t{size != 0} << index;
    }
    nonzero |= found;
    return Stop::finished;
  }

  /// Runs count only the coefficients that are still zero, and each other one that they pass has a correction bit.
  Stop refine_ac(std::uint64_t& nonzero) {
    const std::uint64_t known = nonzero;
    std::uint64_t ahead = (~std::uint64_t{0} << plan_.band_start) & (~std::uint64_t{0} >> (63 - plan_.band_end));
    if (empty_blocks_ > 0) {
      --empty_blocks_;
    } else {
      const HuffmanTable& table = *plan_.blocks[0].ac;
      std::uint64_t found = 0;
      for (unsigned index = plan_.band_start; ahead != 0;) {
        reader_.refill();
        const Symbol symbol = table.decode(reader_.peek());
        const unsigned run = symbol.value >> 4;
        const unsigned size = symbol.value & 15;
        if (symbol.length == 0 || size > 1) return Stop::invalid_code;
        reader_.drop(symbol.length + size);
        if (size == 0 && run != 15) {
          read_empty_run(run);
          break;
        }
        const unsigned target = select_bit<HasBmi2>(ahead & ~known, run);
        if (target == 64) return Stop::run_too_long;
        reader_.skip(target - index - run);
        found |= std::uint64_t{size} << target;
        ahead &= ~std::uint64_t{1} << target;
        index = target + 1;
      }
      nonzero = known | found;
    }
    reader_.refill();
    reader_.skip(std::popcount(ahead & known));
    return Stop::finished;
  }

  const WalkPlan& plan_;
  BitReader reader_;
  DcValues& dc_;
  std::int16_t* dc_out_;
  std::uint32_t empty_blocks_ = 0;
  bool dc_out_of_range_ = false;
};

[[gnu::flatten]] Walk walk_portable(const WalkPlan& plan, Bytes data, std::size_t mcus, WalkNotes notes) {
  DcValues dc{};
  return Walker<false>(plan, data, dc, notes.dc).walk(mcus, notes.nonzero);
}

#ifdef __x86_64__
[[gnu::flatten, gnu::target("bmi,bmi2,popcnt")]] Walk walk_bmi2(const WalkPlan& plan, Bytes data, std::size_t mcus,
                                                                WalkNotes notes) {
  DcValues dc{};
  return Walker<true>(plan, data, dc, notes.dc).walk(mcus, notes.nonzero);
}
#endif

}  // namespace

Walk walk(const WalkPlan& plan, Bytes data, std::size_t mcus, WalkNotes notes,
          [[maybe_unused]] Instructions instructions) {
#ifdef __x86_64__
  if (instructions == Instructions::best && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2")) {
    return walk_bmi2(plan, data, mcus, notes);
  }
#endif
  return walk_portable(plan, data, mcus, notes);
}

}  // namespace datavet::image::jpeg
