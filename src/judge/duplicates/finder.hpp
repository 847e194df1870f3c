#pragma once

#include <atomic>
#include <map>
#include <string>
#include <vector>

#include "base/spool.hpp"
#include "judge/duplicates/signature.hpp"
#include "model/dataset.hpp"
#include "model/duplicates.hpp"

namespace datavet {

/// Groups the samples' images. Names and likenesses are kept in temporary files in `folder`, so an image costs about 70
/// bytes of memory.
class DuplicateFinder {
 public:
  /// What is compared of an image, or of the several images of a sample.
  struct Description {
    Digest content;
    std::uint64_t key = 0;
    std::uint32_t pixels = 0;
    std::vector<Signature> signatures;  ///< It has none if only its bytes can be compared.
    std::string details;
  };

  /// With `finds_only_leaks`, each image of a sample is compared alone, and only groups that cross splits count.
  DuplicateFinder(const std::string& folder, const Dataset& dataset, std::uint64_t samples, bool finds_only_leaks);

  /// Appends what `add` needs of a sample. Several threads may call it. Samples of different collections are not
  /// compared.
  void describe(const Sample& sample, std::uint64_t collection, std::vector<Description>& descriptions) const;
  /// Takes every description, in input order.
  void add(const Description& description);

  /// Returns the groups, with their copies in input order. `places` is not filled in yet. Call it only once.
  Duplicates finish(const std::vector<AlteredCopy>& altered = {});

 private:
  struct Entry {
    Digest content;
    std::uint64_t key;
    std::uint64_t position : 56;  ///< Of its details in the temporary file. It follows the input order.
    std::uint64_t signatures : 8;
    std::uint32_t first_signature;
    std::uint32_t pixels;
  };

  /// What is left of an Entry once the entries are in order.
  struct Member {
    std::uint64_t position : 56;
    std::uint64_t pose : 7;
    std::uint64_t repeats : 1;  ///< It has the same bytes as the one before.
  };

  void sort_entries();
  /// Replaces the entries by members, and moves their signatures to `ordered`.
  void make_members(Spool& ordered);
  /// Returns the position of each member's leader.
  std::vector<std::uint32_t> find_groups();
  [[nodiscard]] Duplicates collect(const std::vector<std::uint32_t>& leaders,
                                   const std::map<std::uint32_t, std::uint32_t>& joined_to) const;

  std::string folder_;
  const Dataset& dataset_;
  bool finds_only_leaks_;
  Spool details_;
  /// Spares most samples that name a file again a description and an entry of their own.
  std::vector<std::atomic<std::uint64_t>> recent_keys_;
  std::vector<Entry> entries_;
  std::vector<Signature> signatures_;
  std::vector<Member> members_;
};

/// Moves the copy to keep to the front of each group, and fills in `places`. In order of priority, it prefers a copy
/// that no other rule quarantines (`is_kept`), is in the test split, is in the validation split, has labels, is not a
/// link, is the largest, and comes first by name.
void choose_keepers(Duplicates& duplicates, const std::vector<bool>& is_kept);

}  // namespace datavet
