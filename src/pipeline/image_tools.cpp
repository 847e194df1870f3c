#include "pipeline/image_tools.hpp"

#include "util/fail.hpp"
#include "util/path.hpp"

namespace datavet {
namespace {

/// The cache's folder, or an empty string for no cache. It is never inside the dataset, where `check` must not write.
std::string cache_folder(const Settings& settings, const std::string& root) {
  if (settings.no_cache) return {};
  std::string folder = cache::folder_or_default(settings.cache_dir);
  if (!path_within(real_path(root), real_path(folder))) return folder;
  if (settings.cache_dir.empty()) return {};
  fail("--cache-dir: {} is inside the dataset, where a loader could take it for a class", display_path(folder));
}

}  // namespace

ImageTools::ImageTools(const std::string& root, const Settings& settings)
    : workers(settings.jobs, settings.timeout_seconds, settings.max_memory),
      cache(cache_folder(settings, root), settings.cache_size),
      keys(cache, workers) {}

}  // namespace datavet
