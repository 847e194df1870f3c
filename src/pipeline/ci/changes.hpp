#pragma once

#include "output/out_folder.hpp"
#include "pipeline/ci/commit_source.hpp"
#include "pipeline/diff/comparison.hpp"
#include "pipeline/diff/version.hpp"

namespace datavet::ci {

/// Compares a dataset with its version at a commit, and so knows which findings are new.
class Changes {
 public:
  Changes(const Dataset& dataset, const Settings& settings);

  /// `read_now` gives the dataset as it is. Returns the findings about the change itself.
  Findings compare(const std::string& path, const std::function<diff::Version()>& read_now, OutFolder& out,
                   const Progress& progress);

  /// Removes the findings that the changes have nothing to do with.
  void excuse(const Sample* sample, Findings& findings) const;

  [[nodiscard]] Section section(std::uint64_t samples) const;

 private:
  void find_touched(const diff::Comparison& comparison);
  [[nodiscard]] bool is_new(const Finding& finding, const Sample* sample) const;

  const Dataset& dataset_;
  const Settings& settings_;
  const Commit commit_;

  std::optional<LayoutCheck> old_check_;
  std::unique_ptr<const diff::Version> before_;
  std::unique_ptr<const diff::Version> after_;
  /// Null if the earlier version cannot be read.
  std::unique_ptr<const diff::Comparison> comparison_;
  std::string everything_because_;  ///< Why all the samples count as touched. Empty if they do not.
  std::vector<bool> touched_;
  std::set<std::string, std::less<>> touched_images_;
  bool touches_data_ = false;
  std::vector<std::string> unfetched_;
  std::string pictures_;
};

/// The sentence that says which files of the earlier version could not be read.
std::string about_unfetched(const std::vector<std::string>& files);

}  // namespace datavet::ci
