#pragma once

#include <mutex>
#include <optional>
#include <set>

#include "model/conventions.hpp"
#include "settings/settings.hpp"

namespace datavet {

/// A Hugging Face dataset may be meant for a hand-written loader instead. Unless --rules says which, this collects the
/// rules that would be errors for that loader. Any number of threads may add to it.
class PlainErrors {
 public:
  PlainErrors(const Conventions& conventions, Settings settings);

  void add(const Findings& findings);
  /// Nothing if the loader is not in doubt.
  [[nodiscard]] std::optional<std::vector<std::string>> rules() const;

 private:
  std::optional<Profile> plain_;
  std::mutex mutex_;
  std::set<std::string> rules_;
};

}  // namespace datavet
