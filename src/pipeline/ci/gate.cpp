#include "pipeline/ci/gate.hpp"

#include "base/fail.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "judge/named_rules.hpp"
#include "pipeline/ci/lfs.hpp"
#include "source/folder_source.hpp"

namespace datavet::ci {

Gate::Gate(const Layout& layout, const Settings& settings) : layout_(layout) {
  if (settings.update_baseline) {
    if (settings.baseline.empty()) fail("--update-baseline needs --baseline FILE");
    if (!settings.changed_since.empty()) fail("--update-baseline needs every finding, so leave out --changed-since");
    if (path_within(real_path(layout.dataset.root), real_path(settings.baseline))) {
      fail(
          "--update-baseline: {} is inside the dataset, where check never writes. Write it outside; it can be read "
          "from wherever you then move it",
          display_path(settings.baseline));
    }
  }
  if (!settings.changed_since.empty() && !is_local(layout.tree->source())) {
    fail("--changed-since needs a folder that git tracks, and {} is not one. Use --baseline to see only new findings",
         display_path(layout.dataset.root));
  }
  if (!settings.baseline.empty())
    baseline_.emplace(settings.baseline, settings.update_baseline, settings.open_baseline);
  if (!settings.changed_since.empty()) changes_.emplace(layout.dataset, settings);
}

void Gate::compare(const std::string& path, const std::function<diff::Version()>& read_now, OutFolder& out,
                   const Progress& progress, Findings& findings) {
  if (changes_) std::ranges::move(changes_->compare(path, read_now, out, progress), std::back_inserter(findings));
}

void Gate::excuse(const Sample* sample, Findings& findings) {
  const auto has_pointer = [&] { return std::ranges::count(findings, lfs_pointer.id, &Finding::rule) > 0; };
  pointers_ += has_pointer() ? 1 : 0;
  if (changes_) changes_->excuse(sample, findings);
  // A CI job may fetch only the changed files from LFS, so a pointer matters only if it is still reported.
  needs_a_pointer_ = needs_a_pointer_ || has_pointer();
  if (baseline_) baseline_->excuse(sample, findings);
}

void Gate::finish(Summary& summary) {
  if (needs_a_pointer_ && pointers_ > 1 && 2 * pointers_ > summary.samples)
    refuse_pointers(fmt::format("the images of {} of {} are", grouped(pointers_), counted(summary.samples, "sample")));
  for (const RuleCount& rule : summary.rules) {
    const std::string source = layout_.tree->absolute(rule.examples.front().source);
    if (rule.severity == Severity::error && layout_.tree->source().is_file(source)) refuse_pointed_index(source);
  }
  // `plain_errors` includes the excused findings, so it would be misleading here.
  if (changes_ || baseline_) summary.plain_errors.reset();
  if (changes_) summary.sections.push_back(changes_->section(summary.samples));
  if (baseline_) summary.sections.push_back(baseline_->finish(!changes_));
}

}  // namespace datavet::ci
