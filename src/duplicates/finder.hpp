#pragma once

#include <span>
#include <unordered_set>

#include "duplicates/signature.hpp"
#include "model/dataset.hpp"
#include "model/duplicates.hpp"
#include "util/spool.hpp"

namespace datavet {

/// Groups the samples' images. Names and likenesses are kept in a temporary file in `folder`, so an image costs about
/// 100 bytes of memory.
class DuplicateFinder {
 public:
  /// With `finds_only_leaks`, each image of a sample is compared alone, and only groups that cross splits count.
  DuplicateFinder(const std::string& folder, const Classes& classes, bool finds_only_leaks = false)
      : classes_(classes), finds_only_leaks_(finds_only_leaks), details_(folder) {}

  /// Takes every sample, in input order. It is quick for a file that an earlier sample has named. Samples of
  /// different collections are not compared.
  void add(const Sample& sample, std::uint64_t collection = 0);

  /// Returns the groups, with their copies in input order. `places` is not filled in yet. Call it only once.
  Duplicates finish(const std::vector<AlteredCopy>& altered = {});

 private:
  struct Entry {
    Digest content;
    std::uint64_t first_signature = 0;
    std::uint64_t position = 0;  ///< Offset of its details in the temporary file. Follows the input order.
    std::uint64_t pixels = 0;
    std::uint32_t group = 0;
    std::uint32_t view = 0;       ///< Its group, before altered copies are joined.
    std::uint8_t signatures = 0;  ///< It has none if only its bytes can be compared.
    std::uint8_t pose = 0;
  };

  void add_images(const Sample& sample, std::span<const ImageFile> images, std::uint64_t key, std::uint64_t collection);
  void assign_groups();
  void join_groups(const std::vector<AlteredCopy>& altered);

  const Classes& classes_;
  bool finds_only_leaks_;
  Spool details_;
  std::unordered_set<std::uint64_t> seen_;
  std::vector<Entry> entries_;
  std::vector<Signature> signatures_;
};

/// Moves the copy to keep to the front of each group, and fills in `places`. In order of priority, it prefers a copy
/// that no other rule quarantines (`is_kept`), is in the test split, is in the validation split, has labels, is not a
/// link, is the largest, and comes first by name.
void choose_keepers(Duplicates& duplicates, const std::vector<bool>& is_kept);

}  // namespace datavet
