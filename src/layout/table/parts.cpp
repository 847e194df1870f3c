#include "layout/table/parts.hpp"

#include <algorithm>
#include "model/splits.hpp"
#include "util/interrupt.hpp"

namespace datavet::table {
namespace {

void read_sample(const ShardReading& reading, Row& row, Sample& sample) {
  const std::string known_split = split_by_folder_or_name(reading.shard.split);
  sample.part = reading.position;
  sample.source = reading.shard.path;
  sample.line = row.index + 1;
  sample.key = std::to_string(sample.line);
  sample.split = known_split.empty() ? reading.shard.split : known_split;
  start_sample(reading.roles, reading.tree, row, sample);
}

std::uint64_t bytes_of(const Row& row) {
  std::uint64_t bytes = row.json.size();
  for (const std::string& blob : row.blobs) bytes += blob.size();
  return bytes;
}

class RowGroups : public Part {
 public:
  RowGroups(const ShardReading& reading, std::size_t first, std::size_t end)
      : reading_(reading), group_(first), end_(end) {}

  bool next(Sample& sample) override {
    Row row;
    while (group_ < end_ && !next_in_group(row)) {
      ++group_;
      is_started_ = false;
    }
    if (group_ >= end_) {
      table_.reset();
      bytes_read_ = weight;
      return false;
    }
    bytes_read_ += bytes_of(row);
    report_skipped_cells(row, reading_.shard.path, skipped_, findings);
    sample.index = position_;
    ++position_;
    read_sample(reading_, row, sample);
    return true;
  }

  [[nodiscard]] double progress() const override {
    return std::min(static_cast<double>(bytes_read_) / static_cast<double>(weight), 1.0);
  }

 private:
  /// Damage ends one group, and the next can still be read.
  bool next_in_group(Row& row) {
    try {
      if (!table_) table_ = open_table(reading_.tree.open(reading_.shard.path));
      if (!is_started_) {
        is_started_ = true;
        next_row_ = table_->description.groups.at(group_).first_row;
        table_->start(group_);
      }
      if (!table_->next(row)) return false;
      next_row_ = row.index + 1;
      return true;
    } catch (const Damage& damage) {
      report_damage(findings, reading_.shard.path, damage.what(), next_row_ + 1);
      table_.reset();
      return false;
    }
  }

  ShardReading reading_;
  std::size_t group_;
  std::size_t end_;
  std::unique_ptr<Table> table_;  ///< Is open only while the part is being read.
  bool is_started_ = false;
  std::uint64_t next_row_ = 0;
  std::uint64_t position_ = 0;
  std::uint64_t bytes_read_ = 0;
  std::set<std::string> skipped_;
};

}  // namespace

void add_parts(const ShardReading& reading, std::vector<std::unique_ptr<Part>>& parts) {
  // Each part reads the footer again, so small groups are joined.
  constexpr std::uint64_t enough_bytes = 32 << 20;
  if (!reading.shard.description) return;
  const std::vector<Group>& groups = reading.shard.description->groups;
  for (std::size_t first = 0; first < groups.size();) {
    std::size_t end = first;
    std::uint64_t bytes = 0;
    for (; end < groups.size() && bytes < enough_bytes; ++end) bytes += groups[end].bytes;
    Part& part = *parts.emplace_back(std::make_unique<RowGroups>(reading, first, end));
    part.number = static_cast<std::uint32_t>(parts.size() - 1);
    part.weight = bytes;
    first = end;
  }
}

std::uint64_t read_embedded_images(const ShardReading& reading, const std::vector<ImageFile*>& images,
                                   std::uint64_t budget) {
  std::multimap<std::uint64_t, ImageFile*> wanted;
  for (ImageFile* image : images) wanted.emplace(row_of_image(image->path, reading.shard.path) - 1, image);
  std::uint64_t bytes = 0;
  try {
    const auto table = open_table(reading.tree.open(reading.shard.path));
    const std::vector<Group>& groups = table->description.groups;
    for (std::size_t group = 0; group < groups.size() && bytes < budget; ++group) {
      const std::uint64_t end = group + 1 < groups.size() ? groups[group + 1].first_row : UINT64_MAX;
      const auto is_wanted_from = [&](std::uint64_t index) {
        return wanted.lower_bound(index) != wanted.lower_bound(end);
      };
      if (!is_wanted_from(groups[group].first_row)) continue;
      table->start(group);
      Row row;
      for (bool more = true; more && bytes < budget && table->next(row); more = is_wanted_from(row.index + 1)) {
        throw_if_interrupted();
        bytes += bytes_of(row);
        const auto [first, last] = wanted.equal_range(row.index);
        if (first == last) continue;
        Sample sample;
        read_sample(reading, row, sample);
        for (auto image = first; image != last; ++image) {
          const auto found = std::ranges::find(sample.images, image->second->path, &ImageFile::path);
          if (found != sample.images.end()) image->second->bytes = found->bytes;
        }
      }
    }
  } catch (const Damage&) {
    return bytes;  // The check has reported the damage, and the images past it stay without bytes.
  }
  return bytes;
}

}  // namespace datavet::table
