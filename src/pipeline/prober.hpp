#pragma once

#include <memory>
#include <span>
#include <string>

#include "model/sample.hpp"
#include "settings/settings.hpp"

namespace datavet {

/// Fills in the state and the facts of images. Any number of threads may use it.
class Prober {
 public:
  Prober(std::string root, const Settings& settings);
  ~Prober();

  void probe(std::span<Sample> samples);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace datavet
