#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "datavet/error.hpp"

// A compact binary form of plain values, for the spool and the worker protocol. A struct takes part by listing its
// members: `auto members() { return std::tie(a, b); }`. Integers are LEB128, and signed ones zigzagged first.
namespace datavet::wire {

/// Says which members of a struct are written. This one follows the struct, so it suits only data that the same build
/// reads back. A format that users store names the members itself.
struct OwnMembers {
  template <class T>
  static auto members(T& value) -> decltype(value.members()) {
    return value.members();
  }
};

template <class T, class Format>
concept Struct = requires(T value) {
  Format::members(value);
};

/// At least as many bytes as `write` needs.
template <class Format, class T>
std::size_t most_bytes(const T& value) {
  constexpr std::size_t of_a_count = 10;
  if constexpr (Struct<T, Format>) {
    // `members` is not const so that one list serves reading and writing; nothing is changed here.
    return std::apply([](const auto&... member) { return (most_bytes<Format>(member) + ...); },
                      Format::members(const_cast<T&>(value)));
  } else if constexpr (std::is_scalar_v<T>) {
    // An enumeration may be negative, and then takes as much as any number.
    return std::is_enum_v<T> ? of_a_count : (8 * sizeof value + 6) / 7;
  } else if constexpr (std::is_same_v<T, std::string>) {
    return of_a_count + value.size();
  } else {
    std::size_t bytes = of_a_count;
    for (const auto& item : value) bytes += most_bytes<Format>(item);
    return bytes;
  }
}

/// Returns the end of what it has written.
template <class Format, class T>
char* write(char* out, const T& value) {
  if constexpr (Struct<T, Format>) {
    std::apply([&](const auto&... member) { ((out = write<Format>(out, member)), ...); },
               Format::members(const_cast<T&>(value)));
    return out;
  } else if constexpr (std::is_floating_point_v<T>) {
    std::memcpy(out, &value, sizeof value);
    return out + sizeof value;
  } else if constexpr (std::is_signed_v<T>) {
    return write<Format>(out, (static_cast<std::uint64_t>(value) << 1) ^ (value < 0 ? ~std::uint64_t{0} : 0));
  } else if constexpr (std::is_scalar_v<T>) {
    auto number = static_cast<std::uint64_t>(value);
    for (; number >= 0x80; number >>= 7, ++out) *out = static_cast<char>(number | 0x80);
    *out = static_cast<char>(number);
    return out + 1;
  } else if constexpr (std::is_same_v<T, std::string>) {
    return std::copy(value.begin(), value.end(), write<Format>(out, value.size()));
  } else {
    out = write<Format>(out, value.size());
    for (const auto& item : value) out = write<Format>(out, item);
    return out;
  }
}

/// Appends a value. Making room once is much quicker than appending byte by byte.
template <class Format = OwnMembers, class T>
void put(std::string& out, const T& value) {
  const std::size_t start = out.size();
  out.resize(start + most_bytes<Format>(value));
  out.resize(write<Format>(out.data() + start, value) - out.data());
}

/// Well above what any parser lets through.
inline constexpr int deepest = 512;

[[noreturn]] inline void malformed() { throw Error("datavet's own working data is damaged"); }

inline std::string_view take(std::string_view& in, std::size_t size) {
  if (size > in.size()) malformed();
  const std::string_view taken = in.substr(0, size);
  in.remove_prefix(size);
  return taken;
}

inline std::uint64_t take_long_number(std::string_view& in) {
  constexpr std::size_t longest = 10;
  std::uint64_t number = 0;
  for (std::size_t at = 0; at < std::min(in.size(), longest); ++at) {
    const auto byte = static_cast<std::uint8_t>(in[at]);
    number |= std::uint64_t{byte & 0x7fU} << (7 * at);
    if (byte >= 0x80) continue;
    in.remove_prefix(at + 1);
    return number;
  }
  malformed();
}

/// Most numbers have one byte.
[[gnu::always_inline]] inline std::uint64_t take_number(std::string_view& in) {
  if (in.empty() || static_cast<std::uint8_t>(in.front()) >= 0x80) return take_long_number(in);
  const auto byte = static_cast<std::uint8_t>(in.front());
  in.remove_prefix(1);
  return byte;
}

/// Reads a value from the front of `in`.
template <class Format = OwnMembers, class T>
void get(std::string_view& in, T& value, int depth = 0) {
  if constexpr (Struct<T, Format>) {
    std::apply([&](auto&... member) { (get<Format>(in, member, depth), ...); }, Format::members(value));
  } else if constexpr (std::is_floating_point_v<T>) {
    const std::string_view bytes = take(in, sizeof value);
    std::memcpy(&value, bytes.data(), bytes.size());
  } else if constexpr (std::is_signed_v<T>) {
    const std::uint64_t number = take_number(in);
    value = static_cast<T>((number >> 1) ^ (0 - (number & 1)));
  } else if constexpr (std::is_scalar_v<T>) {
    value = static_cast<T>(take_number(in));
  } else if constexpr (std::is_same_v<T, std::string>) {
    const std::string_view text = take(in, take_number(in));
    if (text.empty()) {
      value.clear();
    } else {
      value = text;
    }
  } else {
    // Every item takes at least a byte, which bounds what a damaged count can allocate.
    const std::uint64_t count = take_number(in);
    if (count > in.size() || depth > deepest) malformed();
    // A list grows as it is read, since lists within lists could each claim all of the bytes.
    value.resize(std::min<std::uint64_t>(count, std::max<std::size_t>(value.size(), 256)));
    for (std::size_t i = 0; i < count; ++i)
      get<Format>(in, i < value.size() ? value[i] : value.emplace_back(), depth + 1);
  }
}

template <class Format = OwnMembers, class T>
std::string encode(const T& value) {
  std::string out;
  put<Format>(out, value);
  return out;
}

template <class... Values>
std::string encode_all(const Values&... values) {
  std::string out;
  (put(out, values), ...);
  return out;
}

template <class T, class Format = OwnMembers>
T decode(std::string_view in) {
  T value{};
  get<Format>(in, value);
  if (!in.empty()) malformed();
  return value;
}

}  // namespace datavet::wire
