#pragma once

#include "ci/baseline.hpp"
#include "ci/changes.hpp"
#include "pipeline/passes.hpp"

namespace datavet::ci {

/// Decides which findings count against a commit, by --changed-since and --baseline.
class Gate {
 public:
  /// Throws an Error before the check begins, if it would have to at its end.
  Gate(const Layout& layout, const Settings& settings);

  /// The gate must outlive the check.
  void attach(const Spool& spool, Extras& extras);

 private:
  void excuse(const Sample* sample, Findings& findings);
  void conclude(Summary& summary);

  const Layout& layout_;
  std::optional<Changes> changes_;
  std::optional<Baseline> baseline_;
  std::uint64_t pointers_ = 0;
  bool needs_a_pointer_ = false;
};

}  // namespace datavet::ci
