#include "layout/coco/writer.hpp"

#include <algorithm>

#include "layout/kept_encoding.hpp"
#include "util/interrupt.hpp"
#include "util/path.hpp"
#include "util/text_writer.hpp"

namespace datavet::coco {
namespace {

/// Maps a record's offset to its new text. An empty text removes the record.
using Patches = std::unordered_map<std::uint64_t, std::string>;

/// Copies a file from start to end, in large reads.
class Copier {
 public:
  Copier(const Index& index, const std::string& path)
      : index_(index), size_(index.text->size() - index.start), out_(create_with_folders(path)) {}

  void copy_to(std::uint64_t end) {
    constexpr std::uint64_t block = 1 << 20;
    for (; at_ < end; at_ += std::min(block, end - at_)) {
      throw_if_interrupted();
      out_.write(index_.read(at_, std::min(block, end - at_)));
    }
  }

  /// Removing a record also removes the comma before it, or the comma after it if no record has been kept yet.
  void patch_list(const std::vector<Record>& records, const Patches& patches) {
    bool any_kept = false;
    for (std::size_t i = 0; i < records.size(); ++i) {
      const Record& record = records[i];
      const auto patch = patches.find(record.offset);
      const bool goes = patch != patches.end() && patch->second.empty();
      if (patch != patches.end()) {
        copy_to(goes && any_kept ? records[i - 1].offset + records[i - 1].size : record.offset);
        out_.write(patch->second);
        at_ = goes && !any_kept && i + 1 < records.size() ? records[i + 1].offset : record.offset + record.size;
      }
      any_kept = any_kept || !goes;
    }
  }

  void finish() {
    copy_to(size_);
    out_.close();
  }

 private:
  const Index& index_;
  std::uint64_t size_;
  BufferedFile out_;
  std::uint64_t at_ = 0;
};

class Writer : public Sink {
 public:
  Writer(const std::deque<CocoFile>& files, const Profile& profile, std::string folder, Purpose purpose)
      : files_(files), profile_(profile), folder_(std::move(folder)), purpose_(purpose) {}

  void add(const Sample& sample, const Verdict& verdict) override {
    while (part_ < sample.part) write_file();
    const std::size_t image = image_;
    ++image_;
    if (!verdict.quarantined && verdict.edits.empty()) return;
    const CocoFile& file = files_[part_];
    std::vector<Edit> edits = verdict.edits;
    std::ranges::stable_sort(edits, {}, begin_of);
    std::size_t begin = record_start.size();
    patch(file.index.images[image], begin, sample, verdict.quarantined, edits);
    begin += file.index.images[image].size + record_middle.size();
    for (const std::uint32_t position : file.annotations_of(image)) {
      patch(file.index.annotations[position], begin, sample, verdict.quarantined, edits);
      begin += file.index.annotations[position].size + 1;
    }
  }

  void finish() override {
    while (part_ < files_.size()) write_file();
  }

 private:
  static std::size_t begin_of(const Edit& edit) { return edit.span.begin; }

  /// `begin` is the record's offset in the sample's text. `sorted` has all the sample's edits, sorted by offset.
  void patch(const Record& record, std::size_t begin, const Sample& sample, bool goes,
             const std::vector<Edit>& sorted) {
    const std::size_t end = begin + record.size;
    std::vector<Edit> edits;
    for (auto edit = std::ranges::lower_bound(sorted, begin, {}, begin_of);
         edit != sorted.end() && edit->span.begin <= end; ++edit) {
      if (edit->span.end > end) continue;
      edits.push_back({span_between(edit->span.begin - begin, edit->span.end - begin), edit->text, edit->kind});
    }
    if (goes) patches_[record.offset] = "";
    if (!edits.empty())
      patches_[record.offset] =
          apply_edits(std::string_view(sample.record).substr(begin, record.size), edits, Syntax::json);
  }

  void write_file() {
    const CocoFile& file = files_[part_];
    ++part_;
    const Index& index = file.index;
    for (const std::uint32_t position : file.dropped) patches_[index.annotations[position].offset] = "";
    const Encoding kept = kept_encoding(profile_, index.encoding);
    const bool changes =
        !patches_.empty() || kept.has_bom != index.encoding.has_bom || kept.name != index.encoding.name;
    if (index.fault.empty() && (changes || purpose_ == Purpose::check)) {
      Copier copier(index, join_path(folder_, file.path));
      const bool images_first =
          index.images.empty() || index.annotations.empty() || index.images[0].offset < index.annotations[0].offset;
      copier.patch_list(images_first ? index.images : index.annotations, patches_);
      copier.patch_list(images_first ? index.annotations : index.images, patches_);
      copier.finish();
      save_in_encoding(join_path(folder_, file.path), kept);
    }
    patches_.clear();
    image_ = 0;
  }

  const std::deque<CocoFile>& files_;
  const Profile& profile_;
  std::string folder_;
  Purpose purpose_;
  std::size_t part_ = 0;
  std::size_t image_ = 0;
  Patches patches_;
};

}  // namespace

std::unique_ptr<Sink> make_writer(const std::deque<CocoFile>& files, const Profile& profile, const std::string& folder,
                                  Purpose purpose) {
  return std::make_unique<Writer>(files, profile, folder, purpose);
}

}  // namespace datavet::coco
