#include "layout/record_layout.hpp"

namespace datavet {
namespace {

class RecordsOfShare : public Part {
 public:
  RecordsOfShare(RecordLayout& layout, Share share) : layout_(layout), share_(share) {}

  bool next(Sample& sample) override {
    for (;; sample = {}) {
      sample.index = position_;
      if (!layout_.next(sample)) return false;
      ++position_;
      if (share_.has(sample.index)) return true;
    }
  }

  [[nodiscard]] double progress() const override { return layout_.progress(); }

 private:
  RecordLayout& layout_;
  Share share_;
  std::uint64_t position_ = 0;
};

}  // namespace

std::vector<std::unique_ptr<Part>> RecordLayout::parts(Share share) {
  std::vector<std::unique_ptr<Part>> parts;
  parts.push_back(std::make_unique<RecordsOfShare>(*this, share));
  return parts;
}

}  // namespace datavet
