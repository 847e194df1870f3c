#include "layout/engine/rows.hpp"

#include "base/text.hpp"
#include "layout/coverage.hpp"
#include "layout/rows/split_column.hpp"
#include "model/splits.hpp"

namespace datavet {
namespace {

/// The rows of some manifests, one file after the other. For a share, it takes every Nth row.
class RowPart : public Part {
 public:
  RowPart(std::span<const std::unique_ptr<Manifest>> manifests, std::uint32_t first, Share share)
      : manifests_(manifests), file_(first), share_(share) {
    for (const auto& manifest : manifests.subspan(first))
      weight += manifest->source.stat(manifest->absolute).identity.size;
  }

  bool next(Sample& sample) override {
    for (; file_ < manifests_.size(); ++file_) {
      const Manifest& manifest = *manifests_[file_];
      if (!rows_) {
        rows_ = manifest.rows();
        if (manifest.has_header_row) rows_->next();
      }
      while (std::optional<RawRecord> row = rows_->next()) {
        sample.index = rows_in_earlier_files_ + position_;
        sample.origin = {
            .part = file_, .position = position_, .is_past_first_block = manifest.is_past_first_block(*row, position_)};
        ++position_;
        if (!share_.has(sample.index)) continue;
        manifest.start_sample(std::move(*row), sample);
        return true;
      }
      manifest.report_whole_file(*rows_, position_, findings);
      rows_in_earlier_files_ += std::exchange(position_, 0);
      bytes_in_earlier_files_ += rows_->bytes_read();
      rows_.reset();
    }
    return false;
  }

  [[nodiscard]] double progress() const override {
    return static_cast<double>(bytes_in_earlier_files_ + (rows_ ? rows_->bytes_read() : 0)) /
           static_cast<double>(weight);
  }

 private:
  std::span<const std::unique_ptr<Manifest>> manifests_;
  std::uint32_t file_;
  Share share_;
  std::unique_ptr<RowStream> rows_;
  std::uint64_t position_ = 0;
  std::uint64_t rows_in_earlier_files_ = 0;
  std::uint64_t bytes_in_earlier_files_ = 0;
};

}  // namespace

RowLayout::RowLayout(Reading reading, const Settings& settings) : IndexedLayout(std::move(reading), settings) {
  has_pieces_in_order = true;
  dataset.records_name_images = true;
  dataset.has_fixed_types =
      std::ranges::count(indexes, IndexEntry::Notation::table, &IndexEntry::notation) == std::ssize(indexes);
  for (const IndexEntry& index : indexes)
    files.push_back(manifests_.emplace_back(open_manifest(*tree, index, settings)).get());
}

Parts RowLayout::parts(Share share) const { return as_parts(std::make_unique<RowPart>(manifests_, 0, share)); }

std::unique_ptr<Part> RowLayout::part_with(const Locator& locator) const {
  return std::make_unique<RowPart>(std::span(manifests_).first(locator.part + 1), locator.part, Share());
}

void RowLayout::complete(Sample& sample) const {
  const Manifest& manifest = *manifests_[sample.origin.part];
  manifest.parse(sample);
  read_row(manifest, sample);
  read_split(sample);
}

void RowLayout::read_split(Sample& sample) const {
  if (!split_column.empty()) return read_split_column(split_column, sample);
  // A loader that reads all the splits at once knows them by their folders.
  if (!sample.split.empty() || dataset.splits_share_columns) return;
  if (const Value* named = sample.row.find("split")) sample.split = split_by_folder_or_name(named->text);
}

bool RowLayout::shares_images() const {
  if (dataset.is_one_of_several || dataset.is_whole_folder) return dataset.is_one_of_several;
  return std::ranges::any_of(tree->files(), [&](const FileTree::Entry& file) {
    return is_one_of(extension_of(file.path), {"csv", "tsv", "jsonl", "json"}) && is_other_index(dataset, file.path);
  });
}

std::vector<std::string> paths_in_first_rows(const FileTree& tree, const IndexEntry& file, const Settings& settings,
                                             const std::function<std::string(const Value& row)>& path_in) {
  constexpr std::size_t enough = 200;
  std::vector<std::string> paths;
  open_manifest(tree, file, settings)->for_first_rows(enough, [&](const Value& row) { paths.push_back(path_in(row)); });
  std::erase(paths, "");
  return paths;
}

}  // namespace datavet
