#include "image/rewrite.hpp"

#include "image/decode/decode.hpp"
#include "image/scan/fault.hpp"
#include "image/scan/strip.hpp"

namespace datavet::image {

std::vector<std::uint8_t> rewrite(std::span<const std::uint8_t> file, const Facts& facts, const Rewrite& wanted) {
  std::vector<std::uint8_t> result;
  try {
    if (wanted.changes_pixels()) {
      datavet_recode_image({file, facts, wanted}, result);
    } else {
      result = strip_metadata(file, facts);
    }
  } catch (const Fault&) {
    result.clear();
  }
  return result;
}

}  // namespace datavet::image
