#pragma once

#include <span>
#include <string>

#include "model/timings.hpp"
#include "pipeline/fact_cache.hpp"
#include "pipeline/storage.hpp"
#include "settings/settings.hpp"
#include "worker/shared_buffer.hpp"

namespace datavet {

/// Fills in the state and the facts of images: from the cache by a file's identity, else from the cache by its
/// content, else from a worker. Any number of threads may use it.
class Prober {
 public:
  /// `pixels` says whether pictures are to be decoded.
  Prober(std::string root, const Settings& settings, bool pixels, Storage& storage);

  /// Adds what it did to `timings`, which belongs to the calling thread.
  void probe(std::span<Sample> samples, Turn& turn, Timings& timings);

  /// Saves the cache, and says what kept it from being used.
  std::string finish();

 private:
  struct Wanted;

  /// Finds the files. Removes those that need no reading, because they cannot be read or the cache knows them.
  void look_up(std::vector<Wanted>& wanted, Turn& turn, Timings& timings);
  /// Reads files that fit in one buffer together, and finds their facts.
  void read_and_probe(std::span<Wanted> group, Turn& turn, Timings& timings);
  void find_facts(const std::vector<Wanted*>& files, int descriptor, Timings& timings);
  std::unique_ptr<worker::SharedBuffer> take_buffer();

  const std::string root_;
  const bool pixels_;
  Storage& storage_;
  worker::Pool workers_;
  cache::Cache cache_;
  FactKeys keys_;
  Latency looking_;
  Latency reading_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<worker::SharedBuffer>> buffers_;
};

}  // namespace datavet
