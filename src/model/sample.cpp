#include "model/sample.hpp"

#include "base/text.hpp"
#include "base/wire.hpp"

namespace datavet {

Digest Sample::id() const {
  std::string bytes;
  for (const ImageFile& image : images) {
    if (image.is_mask || image.is_embedded_copy) continue;
    wire::put(bytes, image.is_embedded() ? to_hex(image.content) : image.path);
  }
  return digest_of(bytes.empty() ? trim(record) : bytes);
}

Digest Sample::content_digest(bool of_masks) const {
  Digest all;
  for (const ImageFile& image : images) {
    if (image.is_mask != of_masks || image.is_embedded_copy) continue;
    all = all == Digest{} ? image.content : digest_of(wire::encode(all) + wire::encode(image.content));
  }
  return all;
}

const Value& Sample::row_as_written() const {
  const bool is_wrapped = row.span.empty() && row.items.size() == 1 && row.items.front().is(Value::Kind::object) &&
                          row.items.front().span.of(record) == record;
  return is_wrapped ? row.items.front() : row;
}

ImageFile& Sample::embed(std::string path, std::string_view field, std::optional<std::string> bytes) {
  return images.emplace_back(ImageFile{.path = std::move(path),
                                       .field = std::string(field),
                                       .bytes = std::move(bytes),
                                       .locator = {origin.source, origin.part, origin.position}});
}

std::string encode_samples(const std::vector<Sample>& samples) { return wire::encode(samples); }

void decode_samples(std::string_view bytes, std::vector<Sample>& samples) { wire::get(bytes, samples); }

}  // namespace datavet
