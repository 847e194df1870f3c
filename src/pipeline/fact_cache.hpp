#pragma once

#include <atomic>
#include <mutex>

#include "cache/cache.hpp"
#include "model/sample.hpp"
#include "util/file_identity.hpp"
#include "worker/pool.hpp"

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

}  // namespace datavet
