#pragma once

#include <unordered_set>

#include "model/dataset.hpp"
#include "model/duplicates.hpp"
#include "util/spool.hpp"

namespace datavet {

/// What the search for duplicates needs to know of some samples.
struct DuplicateCandidates {
  struct Entry {
    Digest content;
    std::uint64_t hash = 0;
    std::uint64_t position = 0;  ///< Of its details in the finder's file, which gives the input order too.
    std::uint64_t pixels = 0;
    std::uint32_t group = 0;
    bool is_comparable = false;
  };
  struct Candidate {
    std::uint64_t key = 0;  ///< Its `Duplicates::key_of`.
    Entry entry;
    std::string details;  ///< Its name and likeness, encoded.
  };

  void add(const Sample& sample, const Classes& classes);

  std::vector<Candidate> candidates;
};

/// Groups the samples' images. Names and likenesses wait in a temporary file in `folder`, so an image costs about 80
/// bytes of memory.
class DuplicateFinder {
 public:
  explicit DuplicateFinder(const std::string& folder) : details_(folder) {}

  /// Takes the candidates of all the samples, in input order.
  void merge(const DuplicateCandidates& batch);

  /// The groups, with their copies in input order and no places yet. Can be called once.
  Duplicates finish();

 private:
  using Entry = DuplicateCandidates::Entry;

  void assign_groups();

  Spool details_;
  std::unordered_set<std::uint64_t> seen_;
  std::vector<Entry> entries_;
};

/// Puts first in each group the copy to keep, and fills in the places. That is one which `is_kept` says the other rules
/// keep; of those one in the test split, or else in validation; then one with labels; then no link; then the largest;
/// then the first by name.
void choose_keepers(Duplicates& duplicates, const std::vector<bool>& is_kept);

}  // namespace datavet
