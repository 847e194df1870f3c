#include "layout/engine/container.hpp"

#include "base/wire.hpp"

namespace datavet {

ContainerLayout::ContainerLayout(Reading reading, const Settings& settings) : Layout(std::move(reading), settings) {
  dataset.has_containers = true;
  dataset.box_format = settings.box_format;
  containers = dataset.index_files;
}

Parts ContainerLayout::parts(Share share) const {
  Parts chosen;
  std::uint32_t number = 0;
  for (std::uint32_t container = 0; container < containers.size(); ++container) {
    const std::string reading = reading_of(container) + wire::encode(split_column);
    const std::uint32_t first = number;
    for (std::unique_ptr<Part>& part : parts_of(container)) {
      part->number = number;
      part->container_path = containers[container];
      part->container_number = container;
      part->reading_digest = digest_of(reading + wire::encode(number - first));
      if (share.has(number)) chosen.push_back(std::move(part));
      ++number;
    }
  }
  return chosen;
}

std::string bytes_of(const Schema& schema) {
  // This fails to compile once the struct has another member. Containers have no `box_columns`.
  const auto& [paths, labels, are_quantities, spaced_labels, one_hot, possible_labels, texts, objects, box, category,
               box_columns] = schema;
  std::string bytes =
      wire::encode_all(paths.size(), labels, are_quantities, spaced_labels, one_hot, texts, objects, box, category);
  for (const auto& [name, is_mask, required] : paths) bytes += wire::encode_all(name, is_mask, required);
  return bytes;
}

void KeptKeys::add(const Sample& sample, const Verdict& verdict) {
  while (part_ < sample.origin.part) finish_list();
  ++samples_in_[part_];
  if (!verdict.quarantined) list().write(key_of_(sample.origin) + "\n");
}

void KeptKeys::finish() {
  while (part_ < layout_.containers.size()) finish_list();
}

BufferedFile& KeptKeys::list() {
  if (!list_) list_.emplace(create_with_folders(target_of(layout_.containers[part_]).append(extension_)));
  return *list_;
}

void KeptKeys::finish_list() {
  list().close();
  list_.reset();
  ++part_;
}

}  // namespace datavet
