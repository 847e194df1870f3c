#include "pipeline/renderer.hpp"

#include "pipeline/image_reader.hpp"
#include "worker/shared_buffer.hpp"

namespace datavet {

std::string render_image(worker::Pool& workers, const FileTree& tree, ImageFile& image, const image::Render& wanted,
                         std::uint64_t max_pixels) {
  if (image.state != FileState::present) return {};
  const std::string path = tree.absolute(image.path);
  const FileIdentity identity =
      image.bytes ? FileIdentity{.size = image.bytes->size()} : look_at_image(tree.source(), path, image);
  if (image.state != FileState::present) return {};
  worker::SharedBuffer buffer;
  buffer.reserve(identity.size);
  if (image.bytes) image.bytes->copy(buffer.data(), identity.size);
  if (!image.bytes && !read_image(tree.source(), path, identity, buffer.data(), image)) return {};
  image.content = digest_of({buffer.data(), identity.size});

  const worker::Job job{
      .size = identity.size,
      .request = {.pixels = false, .histogram = wanted.kind == image::Render::Kind::indices, .max_pixels = max_pixels},
      .render = wanted};
  worker::Outcome outcome = std::move(workers.probe(buffer.descriptor(), {&job, 1}).front());
  image.state = outcome.state;
  image.detail = std::move(outcome.detail);
  image.facts = std::move(outcome.facts);
  return std::move(outcome.rendered);
}

}  // namespace datavet
