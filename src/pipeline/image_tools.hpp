#pragma once

#include "pipeline/fact_cache.hpp"
#include "settings/settings.hpp"

namespace datavet {

/// The workers and the cache, which serve a whole run: a new worker takes 70 ms to load its codecs.
struct ImageTools {
  ImageTools(const std::string& root, const Settings& settings);

  worker::Pool workers;
  cache::Cache cache;
  FactKeys keys;
};

}  // namespace datavet
