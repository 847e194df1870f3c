#include "layout/sample_reader.hpp"

namespace datavet {

bool SampleReader::next(Sample& sample) {
  for (; part_ < parts_.size(); ++part_) {
    Part& part = *parts_[part_];
    if (part.next(sample)) {
      sample.index = index_;
      ++index_;
      return true;
    }
    layout_.findings.insert(layout_.findings.end(), part.findings.begin(), part.findings.end());
  }
  return false;
}

}  // namespace datavet
