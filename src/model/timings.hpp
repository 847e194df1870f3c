#pragma once

#include <cstdint>
#include <string>

namespace datavet {

/// Where a run's time went, in seconds.
struct Timings {
  // The stages, which run one after the other.
  double listing = 0;
  double observing = 0;
  double surveying = 0;
  double comparing = 0;
  double judging = 0;
  double testing = 0;    ///< The doctor and the smoke test.
  double embedding = 0;  ///< All that --semantic adds.
  double reporting = 0;

  // Parts of observing, each summed over the threads.
  double parsing = 0;
  double looking_up = 0;
  double reading = 0;
  double probing = 0;

  // How the facts about each image were found.
  std::uint64_t by_identity = 0;
  std::uint64_t by_content = 0;
  std::uint64_t probed = 0;
  std::uint64_t bytes_read = 0;
  /// The images on which a worker crashed or met a limit, which may not happen on another run.
  std::uint64_t decoder_failures = 0;
  /// Nothing had changed since the last run, whose results still stand.
  bool is_reused = false;

  /// Why the cache could not be used; empty if it could.
  std::string cache_trouble;

  [[nodiscard]] double total() const {
    return listing + observing + surveying + comparing + judging + testing + embedding + reporting;
  }
};

}  // namespace datavet
