#include "pipeline/ci/changes.hpp"

#include "base/interrupt.hpp"
#include "base/path.hpp"
#include "datavet/error.hpp"
#include "pipeline/ci/change_rules.hpp"
#include "pipeline/diff/describe.hpp"
#include "pipeline/diff/pictures.hpp"

namespace datavet::ci {

Changes::Changes(const Dataset& dataset, const Settings& settings)
    : dataset_(dataset),
      settings_(settings),
      commit_(dataset.root, settings.changed_since, Commit::Choice::merge_base) {}

Findings Changes::compare(const std::string& path, const std::function<diff::Version()>& read_now, OutFolder& out,
                          const Progress& progress) {
  const auto source = std::make_shared<const CommitSource>(commit_, out.staging());
  if (commit_.id().empty() || !source->stat(absolute_path(path)).exists()) {
    everything_because_ = commit_.id().empty() ? "nothing has been committed" : "the dataset is new";
    return {};
  }
  // Whatever keeps the two versions from being compared, the gate then reports more and never less.
  try {
    if (!settings_.at_commit) throw Error("its settings cannot be read");
    old_check_.emplace(source, path, *settings_.at_commit);
    before_ = std::make_unique<const diff::Version>(diff::checked_version(*old_check_, out.staging(), progress));
    after_ = std::make_unique<const diff::Version>(read_now());
  } catch (const Error& error) {
    throw_if_interrupted();
    everything_because_ = fmt::format("that version cannot be compared with this one ({})", error.what());
    return examine_unknown_changes(error.what(), settings_.frozen);
  }
  comparison_ = std::make_unique<const diff::Comparison>(before_->table, after_->table, settings_.jobs);
  unfetched_ = source->unfetched_in(dataset_.root);
  touches_data_ = comparison_->has_differences() || source->has_other_data_in(dataset_.root);
  if (before_->table.class_indices != after_->table.class_indices) everything_because_ = "the classes have changed";
  if (before_->table.layout != after_->table.layout) everything_because_ = "the layout has changed";
  find_touched(*comparison_);
  pictures_ = diff::pictures_json(*comparison_, *before_, *after_, out);
  return examine_changes(*comparison_, settings_.frozen);
}

void Changes::find_touched(const diff::Comparison& comparison) {
  touched_.resize(comparison.after.entries.size());
  for (const diff::Change& change : comparison.changes) {
    if (change.after != diff::no_sample) touched_[change.after] = true;
  }
  const auto no_work = [](const Batch& /*batch*/) { return nullptr; };
  after_->samples->replay_some(touched_, settings_.jobs, no_work, [&](const Batch& batch, std::nullptr_t) {
    for (const Sample& sample : batch.samples) {
      if (touched_[sample.index] && sample.main_image() != nullptr) touched_images_.insert(sample.main_image()->path);
    }
  });
}

/// For a finding that is not on a touched sample.
bool Changes::is_new(const Finding& finding, const Sample* sample) const {
  if (touched_images_.contains(finding.other)) return true;
  if (sample == nullptr) {
    // An old error of the whole dataset also harms the samples that the change has touched.
    if (!is_about_data(find_rule(finding.rule)) || (touches_data_ && finding.severity == Severity::error)) return true;
    return !before_->findings_of_dataset.contains(diff::key_of(finding));
  }
  const auto has_it = [&](const diff::Table& table, std::size_t number) {
    return std::ranges::count(table.rules_of(number), finding.rule) > 0;
  };
  // The smoke test and --semantic have not run on the earlier version, and neither table has their findings.
  if (!has_it(after_->table, sample->index)) return false;
  return !has_it(before_->table, comparison_->partners.of_after[sample->index]) ||
         before_->table.severity(finding.rule) < finding.severity;
}

void Changes::excuse(const Sample* sample, Findings& findings) const {
  if (!everything_because_.empty() || (sample != nullptr && touched_.at(sample->index))) return;
  std::erase_if(findings, [&](const Finding& finding) { return !is_new(finding, sample); });
}

Section Changes::section(std::uint64_t samples) const {
  const bool is_all = !everything_because_.empty();
  const std::uint64_t touched = is_all ? samples : std::ranges::count(touched_, true);
  const std::string since = commit_.id().empty()
                                ? "the repository was made"
                                : fmt::format("{} ({})", settings_.changed_since, commit_.id().substr(0, 10));
  Section section{.name = "changes", .pictures = pictures_};
  section.lines.push_back(is_all ? fmt::format("Reporting on every sample, and not only on what is new since {}: {}.",
                                               since, everything_because_)
                                 : fmt::format("Reporting on the {} touched since {}, and on findings that are new.",
                                               counted(touched, "sample"), since));
  JsonObject object;
  object.text("since", commit_.id()).value("samples", touched).value("all", is_all);
  if (comparison_) {
    std::ranges::move(diff::as_lines(*comparison_), std::back_inserter(section.lines));
    section.markdown = diff::as_markdown(*comparison_);
    diff::add_as_json(*comparison_, object);
  }
  if (!unfetched_.empty()) {
    section.lines.push_back(about_unfetched(unfetched_));
    section.markdown += as_markdown(section.lines.back()) + "\n\n";
  }
  section.json = object.json();
  return section;
}

std::string about_unfetched(const std::vector<std::string>& files) {
  return fmt::format("The earlier bytes of {} have not been fetched, so the samples in there count as new.",
                     listed(quote_each(files), 3));
}

}  // namespace datavet::ci
