#pragma once

#include <map>
#include <mutex>

#include "pipeline/check.hpp"
#include "pipeline/image_tools.hpp"
#include "pipeline/sample_store.hpp"

namespace datavet {

/// Keeps the observed samples of each part of a tar, Parquet or Arrow file, so that a file is read again only if it has
/// changed or is read in another way. It trusts a file's identity exactly when the cache of an image's facts would.
/// Any number of threads may use it.
class PartCache {
 public:
  PartCache(const Check& check, ImageTools& tools) : check_(check), tools_(tools) {}

  /// Adds the part's samples to the store and sets its findings, if the cache has them all. Otherwise it returns false,
  /// and is ready to keep them.
  bool restore(Part& part, SampleStore& store, Timings& timings);

  /// Takes a batch of the part, and its `encode_samples`.
  void add(const Part& part, const std::vector<Sample>& samples, const std::string& encoded);
  /// Says that the part has been read to its end. Some of its batches may still be on their way.
  void finish(const Part& part, std::uint64_t samples);

 private:
  /// What the cache has under the key of a part.
  struct Stored {
    std::vector<Digest> batches;  ///< Their keys, which are their digests.
    Findings findings;

    auto members() { return std::tie(batches, findings); }
  };

  struct Pending {
    Digest key;
    Stored stored;
    std::uint64_t samples_added = 0;
    std::optional<std::uint64_t> samples;
  };

  std::optional<Digest> key_of(const Part& part);
  void save_if_whole(std::map<std::uint32_t, Pending>::iterator pending);

  const Check& check_;
  ImageTools& tools_;
  std::once_flag has_program_;
  Digest program_;
  std::mutex mutex_;
  std::map<std::uint32_t, Pending> pending_;  ///< By the numbers of the parts.
};

}  // namespace datavet
