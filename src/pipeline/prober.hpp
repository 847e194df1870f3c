#pragma once

#include <span>
#include <string>
#include <unordered_map>

#include "layout/listing/file_tree.hpp"
#include "model/summary.hpp"
#include "pipeline/image_tools.hpp"
#include "pipeline/storage.hpp"
#include "pipeline/worker/shared_buffer.hpp"

namespace datavet {

/// The facts of image files that several samples name, such as one for each caption. They are looked up only once or
/// twice.
class RecentFiles {
 public:
  bool recall(ImageFile& image);
  void keep(const ImageFile& image);

 private:
  static constexpr std::size_t most_files = 8192;

  struct Slot {
    std::string path;
    Digest content;
    image::Facts facts;
  };

  std::mutex mutex_;
  std::unordered_map<std::uint64_t, Slot> slots_;
  /// The hashes of paths that have come once, each in the place that it gives.
  std::vector<std::uint64_t> seen_ = std::vector<std::uint64_t>(most_files);
};

/// Fills in the state and the facts of images: from the cache by a file's identity, else from the cache by its
/// content, else from a worker. Any number of threads may use it.
class Prober {
 public:
  /// `for_images` says what to measure. For a mask, a histogram of its values is measured instead.
  Prober(const FileTree& tree, image::Request for_images, Storage& storage, ImageTools& tools)
      : tree_(tree), for_images_(for_images), storage_(storage), tools_(tools) {}

  /// Adds what it did to `timings`, which belongs to the calling thread.
  void probe(std::span<Sample> samples, CoreLease& lease, Timings& timings);

 private:
  struct Wanted;

  /// Finds the files. Removes those that need no reading, because they cannot be read or the cache knows them.
  void look_up(std::vector<Wanted>& wanted, CoreLease& lease, Timings& timings);
  /// Reads files that fit in one buffer together, and finds their facts.
  void read_and_probe(std::span<Wanted> group, CoreLease& lease, Timings& timings);
  void find_facts(const std::vector<Wanted*>& files, int descriptor, Timings& timings);
  std::unique_ptr<worker::SharedBuffer> take_buffer();

  const FileTree& tree_;
  const image::Request for_images_;
  Storage& storage_;
  ImageTools& tools_;
  RecentFiles recent_;
  Latency looking_;
  Latency reading_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<worker::SharedBuffer>> buffers_;
};

}  // namespace datavet
