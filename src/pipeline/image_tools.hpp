#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>

#include "base/cache/cache.hpp"
#include "base/file_identity.hpp"
#include "layout/listing/file_tree.hpp"
#include "model/sample.hpp"
#include "model/settings/settings.hpp"
#include "pipeline/worker/pool.hpp"
#include "source/source.hpp"

namespace datavet {

/// The keys under which facts are cached. Each holds the request and the version of the code that measures, so a run
/// sees only what it would have measured itself.
class FactKeys {
 public:
  FactKeys(cache::Cache& cache, worker::Pool& workers) : cache_(cache), workers_(workers) {}

  Digest by_content(const Digest& content, image::Request request);
  /// A shortcut that saves reading the file.
  Digest by_identity(const std::string& path, const FileIdentity& identity, image::Request request);
  Digest for_rendering(const Digest& content, const image::Render& render);

  /// Of the code that measures.
  const Digest& version();

 private:
  cache::Cache& cache_;
  worker::Pool& workers_;
  std::mutex mutex_;
  std::atomic<bool> has_version_ = false;
  Digest version_;
};

/// Convert an image's content hash and facts to and from the value that the cache holds.
std::string pack_facts(const ImageFile& image);
void unpack_facts(std::string_view packed, ImageFile& image);

/// Facts are stored once. Where a file's identity is their key, the entry for its content only refers to that.
std::string pack_reference(const Digest& key);
/// Follows such references.
std::vector<std::optional<std::string>> facts_by_content(cache::Cache& cache, std::span<const Digest> keys);

/// The workers and the cache, which serve a whole run: a new worker takes 70 ms to load its codecs.
struct ImageTools {
  ImageTools(const std::string& root, const Settings& settings);

  worker::Pool workers;
  cache::Cache cache;
  FactKeys keys;
};

// Reading image files. What is wrong with a file goes into its state; what is wrong with the machine throws an Error.

inline constexpr std::uint64_t max_image_bytes = std::uint64_t{2} << 30;

/// Stats the file, and sets the image's state if it is missing, too large or not a regular file.
FileIdentity look_at_image(const Source& source, const std::string& path, ImageFile& image);

/// Reads `identity.size` bytes. Returns false if the file has changed since `look_at_image`, or cannot be read.
bool read_image(const Source& source, const std::string& path, const FileIdentity& identity, char* into,
                ImageFile& image);

/// Reads the image, unless its bytes are in memory, and has a worker render it. Sets its state, content and facts. The
/// result is empty if it cannot be read or decoded.
std::string render_image(worker::Pool& workers, const FileTree& tree, ImageFile& image, const image::Render& wanted,
                         std::uint64_t max_pixels);

}  // namespace datavet
