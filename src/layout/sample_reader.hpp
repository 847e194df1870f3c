#pragma once

#include "layout/layout.hpp"

namespace datavet {

/// Reads the parts of a layout one after the other, for callers that need the samples in input order.
class SampleReader {
 public:
  explicit SampleReader(Layout& layout) : layout_(layout), parts_(layout.parts({})) {}

  /// Fills an empty Sample, which `Layout::complete` has yet to finish. Returns false after the last. The findings of
  /// each finished part go to the layout.
  bool next(Sample& sample);

 private:
  Layout& layout_;
  std::vector<std::unique_ptr<Part>> parts_;
  std::size_t part_ = 0;
  std::uint64_t index_ = 0;
};

}  // namespace datavet
