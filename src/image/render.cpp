#include "image/render.hpp"

#include "image/decode/decode.hpp"

namespace datavet::image {

std::string render(std::span<const std::uint8_t> file, const Facts& facts, Render wanted) {
  std::string result;
  if (facts.content == Content::image && facts.support == Support::checked)
    datavet_render_image({file, facts, wanted}, result);
  return result;
}

}  // namespace datavet::image
