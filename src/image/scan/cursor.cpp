#include "image/scan/cursor.hpp"

#include <fmt/core.h>

#include "image/scan/fault.hpp"

namespace datavet::image {

std::string with_commas(std::uint64_t number) {
  std::string digits = std::to_string(number);
  for (auto end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

void Cursor::overrun() const {
  if (part_name_ != nullptr) throw Fault::corrupt(fmt::format("{} is too short", part_name_));
  throw Fault::truncated(fmt::format("the file ends at byte {}, before its data does", with_commas(bytes_.size())));
}

}  // namespace datavet::image
