#pragma once

#include "layout/layout.hpp"

namespace datavet {

/// A layout whose records are cheap to skip, because the images and label files are stored separately. Each share is
/// one part, which takes every Nth record.
class RecordLayout : public Layout {
 public:
  std::vector<std::unique_ptr<Part>> parts(Share share) final;

  /// Fills a Sample, of which only `index` is set, with the next record. Returns false after the last.
  virtual bool next(Sample& sample) = 0;
  /// The fraction of the records that `next` has passed, from 0 to 1.
  [[nodiscard]] virtual double progress() const = 0;
};

}  // namespace datavet
