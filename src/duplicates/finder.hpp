#pragma once

#include <unordered_set>

#include "model/dataset.hpp"
#include "model/duplicates.hpp"
#include "util/spool.hpp"

namespace datavet {

/// Groups the samples' pictures. Names and likenesses wait in a temporary file in `folder`, so a file costs about 80
/// bytes of memory.
class DuplicateFinder {
 public:
  DuplicateFinder(const std::string& folder, const Classes& classes) : classes_(classes), details_(folder) {}

  /// Is given every sample, in input order.
  void add(const Sample& sample);

  /// The groups, with their copies in input order and no places yet. Can be called once.
  Duplicates finish();

 private:
  struct Entry {
    Digest content;
    std::uint64_t hash = 0;
    std::uint64_t position = 0;  ///< Of its Details, which gives the input order too.
    std::uint64_t pixels = 0;
    std::uint32_t group = 0;
    bool is_comparable = false;
  };
  struct Details {
    Copy copy;
    image::Likeness likeness;

    auto members() { return std::tie(copy, likeness); }
  };

  [[nodiscard]] Details details_of(const Entry& entry) const;
  void assign_groups();

  const Classes& classes_;
  Spool details_;
  std::unordered_set<std::uint64_t> seen_;
  std::vector<Entry> entries_;
};

/// Puts first in each group the copy to keep, and fills in the places. That is one which `is_kept` says the other rules
/// keep; of those one in the test split, or else in validation; then one with labels; then no link; then the largest;
/// then the first by name.
void choose_keepers(Duplicates& duplicates, const std::vector<bool>& is_kept);

}  // namespace datavet
