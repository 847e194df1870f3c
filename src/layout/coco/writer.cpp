#include "layout/coco/writer.hpp"

#include <algorithm>

#include "util/interrupt.hpp"
#include "util/path.hpp"

namespace datavet::coco {
namespace {

/// By a record's offset, its new text; empty if it goes.
using Patches = std::unordered_map<std::uint64_t, std::string>;

/// Copies a file from start to end, in large reads.
class Copier {
 public:
  Copier(const Index& index, const std::string& path)
      : index_(index), size_(index.text.size() - index.start), out_(create_with_folders(path)) {}

  void copy_to(std::uint64_t end) {
    constexpr std::uint64_t block = 1 << 20;
    for (; at_ < end; at_ += std::min(block, end - at_)) {
      throw_if_interrupted();
      out_.write(index_.read(at_, std::min(block, end - at_)));
    }
  }

  /// A record that goes takes the comma before it along, or the one after it if no record has been kept yet.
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

class Writer : public CleanWriter {
 public:
  Writer(const std::deque<CocoFile>& files, std::string folder, Purpose purpose)
      : files_(files), folder_(std::move(folder)), purpose_(purpose) {}

  void add(const Sample& sample, const Verdict& verdict) override {
    while (part_ < sample.part) write_file();
    const std::size_t image = image_++;
    if (!verdict.quarantined && verdict.edits.empty()) return;
    const CocoFile& file = files_[part_];
    std::size_t begin = record_start.size();
    patch(file.index.images[image], begin, sample, verdict);
    begin += file.index.images[image].size + record_middle.size();
    for (const std::uint32_t position : file.annotations_of(image)) {
      patch(file.index.annotations[position], begin, sample, verdict);
      begin += file.index.annotations[position].size + 1;
    }
  }

  void finish() override {
    while (part_ < files_.size()) write_file();
  }

 private:
  /// `begin` is where the record stands in the sample's text.
  void patch(const Record& record, std::size_t begin, const Sample& sample, const Verdict& verdict) {
    std::vector<Edit> edits;
    for (const Edit& edit : verdict.edits) {
      if (edit.span.begin < begin || edit.span.end > begin + record.size) continue;
      edits.push_back({span_between(edit.span.begin - begin, edit.span.end - begin), edit.text, edit.kind});
    }
    if (verdict.quarantined) patches_[record.offset] = "";
    if (!edits.empty())
      patches_[record.offset] =
          apply_edits(std::string_view(sample.record).substr(begin, record.size), edits, Syntax::json);
  }

  void write_file() {
    const CocoFile& file = files_[part_++];
    const Index& index = file.index;
    for (const std::uint32_t position : file.dropped) patches_[index.annotations[position].offset] = "";
    const bool changes = !patches_.empty() || index.encoding.has_bom || !index.encoding.name.empty();
    if (index.fault.empty() && (changes || purpose_ == Purpose::check)) {
      Copier copier(index, join_path(folder_, file.path));
      const bool images_first =
          index.images.empty() || index.annotations.empty() || index.images[0].offset < index.annotations[0].offset;
      copier.patch_list(images_first ? index.images : index.annotations, patches_);
      copier.patch_list(images_first ? index.annotations : index.images, patches_);
      copier.finish();
    }
    patches_.clear();
    image_ = 0;
  }

  const std::deque<CocoFile>& files_;
  std::string folder_;
  Purpose purpose_;
  std::size_t part_ = 0;
  std::size_t image_ = 0;
  Patches patches_;
};

}  // namespace

std::unique_ptr<CleanWriter> make_writer(const std::deque<CocoFile>& files, const std::string& folder,
                                         Purpose purpose) {
  return std::make_unique<Writer>(files, folder, purpose);
}

}  // namespace datavet::coco
