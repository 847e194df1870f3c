#include "layout/layout.hpp"

#include <fnmatch.h>

#include <numeric>

#include "base/fail.hpp"
#include "base/interrupt.hpp"
#include "base/path.hpp"
#include "base/text.hpp"

namespace datavet {
namespace {

class CountedPart : public Part {
 public:
  CountedPart(std::vector<std::uint64_t> counts, Share share)
      : counts_(std::move(counts)),
        total_(std::accumulate(counts_.begin(), counts_.end(), std::uint64_t{0})),
        step_(share.count),
        next_(share.index) {}

  bool next(Sample& sample) override {
    if (next_ >= total_) return false;
    while (next_ - before_file_ >= counts_[file_]) {
      before_file_ += counts_[file_];
      ++file_;
    }
    sample.index = next_;
    sample.origin.part = file_;
    sample.origin.position = next_ - before_file_;
    next_ += step_;
    return true;
  }

  [[nodiscard]] double progress() const override {
    return std::min(static_cast<double>(next_) / std::max<double>(total_, 1), 1.0);
  }

 private:
  std::vector<std::uint64_t> counts_;
  std::uint64_t total_;
  std::uint64_t step_;
  std::uint64_t next_;
  std::uint32_t file_ = 0;
  std::uint64_t before_file_ = 0;
};

/// A glob without a slash matches a name at any depth, as in .gitignore.
bool is_excluded_by(const std::string& glob, std::string_view path) {
  const std::string compared(contains(glob, "/") ? path : name_of(path));
  return compared == glob || fnmatch(glob.c_str(), compared.c_str(), 0) == 0;
}

/// The images that are wanted, by the `part` and the `position` of their samples.
using WantedImages = std::multimap<std::pair<std::uint32_t, std::uint64_t>, ImageFile*>;

std::uint64_t bytes_in(const Sample& sample) {
  std::uint64_t bytes = sample.record.size();
  for (const ImageFile& image : sample.images) bytes += image.bytes ? image.bytes->size() : 0;
  return bytes;
}

/// Reads the part that has the first wanted image, and removes all of that part's images from `wanted`.
void fetch_from_one_part(const Layout& layout, WantedImages& wanted, std::uint64_t& budget) {
  const Locator& locator = wanted.begin()->second->locator;
  const auto part = layout.part_with(locator);
  const auto end = wanted.lower_bound({locator.part, part->end});
  const std::uint64_t last = std::prev(end)->first.second;
  for (Sample sample; budget > 0 && part->next(sample); sample = {}) {
    throw_if_interrupted();
    const auto [first_image, end_image] = wanted.equal_range({sample.origin.part, sample.origin.position});
    if (first_image != end_image) layout.complete(sample);
    for (auto entry = first_image; entry != end_image; ++entry) {
      const auto found = std::ranges::find(sample.images, entry->second->path, &ImageFile::path);
      if (found != sample.images.end()) entry->second->bytes = found->bytes;
    }
    budget -= std::min(budget, bytes_in(sample));
    if (sample.origin.position >= last) break;
  }
  wanted.erase(wanted.begin(), end);
}

}  // namespace

std::uint64_t hash_of_record(std::string_view record) {
  std::uint64_t hash = 0;
  for (const std::string_view line : split_lines(record)) hash = hash64(trim(line), hash);
  return hash;
}

Layout::Layout(Reading reading, const Settings& settings)
    : Reading(std::move(reading)), encoding(settings.encoding), split_column(settings.split_column) {}

Location::Location(std::shared_ptr<const Source> source, const std::string& given, const Settings& chosen,
                   ImageProbe probe)
    : settings(chosen), path(absolute_path(given)), source_(std::move(source)), probe_(std::move(probe)) {
  const Source::Status status = source_->stat(given);
  if (!status.exists()) fail("cannot read {}: {}", given.empty() ? "''" : given, describe_errno(status.error));
  // After a link to a folder, ".." means the parent of the link's target, not the parent of the link.
  if (contains(given, "..") && source_->real_path(given) != source_->real_path(path)) path = source_->real_path(given);
  is_file = !status.is_folder();
  folder = is_file ? parent_of(path) : path;
}

Location::Location(const Location& same, const Settings& chosen)
    : settings(chosen),
      path(same.path),
      folder(same.folder),
      is_file{same.is_file},
      source_(same.source_),
      probe_(same.probe_),
      last_tree_(same.last_tree_) {}

std::shared_ptr<const FileTree> Location::tree(const std::string& root) {
  if (last_tree_ && last_tree_->root() == root) return last_tree_;
  const auto is_excluded = [&](std::string_view from_root) {
    const std::string absolute = join_path(root, from_root);
    const auto inside = path_within(folder, absolute);
    return inside && std::ranges::any_of(settings.excluded,
                                         [&](const std::string& glob) { return is_excluded_by(glob, *inside); });
  };
  last_tree_ =
      std::make_shared<FileTree>(source_, root, settings.excluded.empty() ? FileTree::Exclusion() : is_excluded);
  return last_tree_;
}

const image::Facts& Location::facts_of(const FileTree& tree, std::string_view image, bool as_mask) {
  return once<image::Facts>(fmt::format("{} {}", as_mask ? "mask" : "image", tree.absolute(image)),
                            [&] { return probe_ ? probe_(tree, image, as_mask) : image::Facts(); });
}

bool SampleReader::next(Sample& sample) {
  for (; part_ < parts_.size(); ++part_) {
    Part& part = *parts_[part_];
    if (part.next(sample)) {
      sample.index = index_;
      ++index_;
      return true;
    }
    findings.insert(findings.end(), part.findings.begin(), part.findings.end());
  }
  return false;
}

std::vector<ImageFile> fetch_images(const Layout& layout, const std::vector<ImageRef>& refs, std::uint64_t budget) {
  std::vector<ImageFile> images(refs.size());
  WantedImages wanted;
  for (std::size_t i = 0; i < refs.size(); ++i) {
    images[i] = {.path = refs[i].path, .locator = refs[i].locator};
    if (refs[i].is_embedded()) wanted.emplace(std::pair(refs[i].locator.part, refs[i].locator.position), &images[i]);
  }
  while (!wanted.empty() && budget > 0) fetch_from_one_part(layout, wanted, budget);
  for (ImageFile& image : images) {
    if (image.is_embedded() && !image.bytes) image.state = FileState::missing;
  }
  return images;
}

std::unique_ptr<Part> counted_part(std::vector<std::uint64_t> counts, Share share) {
  return std::make_unique<CountedPart>(std::move(counts), share);
}

std::unique_ptr<Part> part_of_one(const Locator& locator) {
  std::vector<std::uint64_t> counts(locator.part + 1);
  counts.back() = locator.position + 1;
  auto part = counted_part(std::move(counts), {.index = locator.position, .count = locator.position + 1});
  part->end = locator.position + 1;
  return part;
}

Parts as_parts(std::unique_ptr<Part> only) {
  Parts parts;
  parts.push_back(std::move(only));
  return parts;
}

}  // namespace datavet
