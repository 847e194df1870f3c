#pragma once

#include "model/sink.hpp"
#include "pipeline/ci/baseline.hpp"
#include "pipeline/ci/changes.hpp"

namespace datavet::ci {

/// Decides which findings count against a commit, by --changed-since and --baseline.
class Gate : public Filter {
 public:
  /// Throws an Error if the flags or the baseline are invalid, so that the check fails before it reads any sample.
  Gate(const Layout& layout, const Settings& settings);

  /// Under --changed-since, compares the two versions, and adds the findings about the change. It must be called before
  /// `excuse`.
  void compare(const std::string& path, const std::function<diff::Version()>& read_now, OutFolder& out,
               const Progress& progress, Findings& findings);

  void excuse(const Sample* sample, Findings& findings) override;
  void finish(Summary& summary) override;

 private:
  const Layout& layout_;
  std::optional<Changes> changes_;
  std::optional<Baseline> baseline_;
  std::uint64_t pointers_ = 0;
  bool needs_a_pointer_ = false;
};

}  // namespace datavet::ci
