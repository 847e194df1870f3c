#include "pipeline/judge.hpp"

#include "base/wire.hpp"
#include "judge/decisions.hpp"
#include "judge/duplicates/finder.hpp"
#include "judge/proportion.hpp"
#include "judge/tally.hpp"
#include "layout/coverage.hpp"
#include "model/settings/profile.hpp"

namespace datavet {
namespace {

// Special values in `early_offsets_`.
constexpr std::uint64_t not_examined = UINT64_MAX;
constexpr std::uint64_t no_findings = UINT64_MAX - 1;

std::vector<bool> copies_among(const Duplicates& duplicates, std::uint64_t samples) {
  std::vector<bool> is_copy(samples);
  for (const DuplicateGroup& group : duplicates.groups) {
    for (const Copy& copy : group.copies) is_copy[copy.sample] = true;
  }
  return is_copy;
}

/// A Hugging Face dataset may be meant for a hand-written loader instead. Unless --rules says which, this collects the
/// rules that would be errors for that loader. Any number of threads may add to it.
class PlainErrors {
 public:
  PlainErrors(const Dataset& dataset, Settings settings);

  void add(const Findings& findings);
  /// Nothing if the loader is not in doubt.
  [[nodiscard]] std::optional<std::vector<std::string>> rules() const;

 private:
  std::optional<Profile> plain_;
  std::mutex mutex_;
  std::set<std::string> rules_;
};

PlainErrors::PlainErrors(const Dataset& dataset, Settings settings) {
  if (!dataset.splits_share_columns || !settings.rules.empty()) return;
  settings.rules = "plain";
  plain_ = load_profile(settings, "plain");
}

void PlainErrors::add(const Findings& findings) {
  if (!plain_) return;
  for (const Finding& finding : findings) {
    if (plain_->severity(find_rule(finding.rule)) != Severity::error) continue;
    const std::lock_guard lock(mutex_);
    rules_.insert(finding.rule);
  }
}

std::optional<std::vector<std::string>> PlainErrors::rules() const {
  if (!plain_) return std::nullopt;
  return std::vector(rules_.begin(), rules_.end());
}

}  // namespace

Judge::Judge(Check& check, const SampleStore& samples, Analysis analysis, const std::string& folder)
    : check_(check),
      samples_(samples),
      analysis_(std::move(analysis)),
      context_{check.dataset, check.settings, analysis_.survey, &analysis_.duplicates},
      early_(folder) {
  Duplicates& duplicates = analysis_.duplicates;
  // `duplicates.places` is still empty, so these verdicts do not depend on the rules about duplicates.
  if (!duplicates.groups.empty()) choose_keepers(duplicates, judge_early(copies_among(duplicates, samples.size())));
  check.timings.comparing += check.watch.lap();
}

Examination Judge::examine_once(Sample& sample) {
  std::uint64_t offset = early_offsets_.empty() ? not_examined : early_offsets_[sample.index];
  if (offset == not_examined) return examine(context_, sample);
  if (offset == no_findings) return {};
  std::string bytes;
  {
    const std::lock_guard lock(early_mutex_);
    early_.read(offset, bytes);
  }
  return wire::decode<Examination>(bytes);
}

std::vector<bool> Judge::judge_early(const std::vector<bool>& wanted) {
  early_offsets_.resize(samples_.size(), not_examined);
  const auto judge_batch = [&](Batch& batch) {
    std::vector<std::uint64_t> kept;
    for (Sample& sample : batch.samples) {
      if (!wanted[sample.index]) continue;
      Examination examination = examine_once(sample);
      if (early_offsets_[sample.index] == not_examined) {
        const std::lock_guard lock(early_mutex_);
        early_offsets_[sample.index] =
            examination.findings.empty() ? no_findings : early_.append(wire::encode(examination));
      }
      Findings findings = with_duplicates(context_, sample, std::move(examination));
      apply_decisions(context_, sample, findings);
      if (!judge(context_.dataset.profile, sample, std::move(findings)).quarantined) kept.push_back(sample.index);
    }
    return kept;
  };
  std::vector<bool> is_kept(samples_.size());
  samples_.replay_some(wanted, check_.settings.jobs, judge_batch, [&](const Batch&, const auto& kept) {
    for (const std::uint64_t index : kept) is_kept[index] = true;
  });
  early_.finish_writing();
  return is_kept;
}

std::vector<bool> Judge::kept_samples() { return judge_early(std::vector(samples_.size(), true)); }

Summary Judge::deliver(const FurtherFindings& further, Filter& filter, std::vector<Sink*> sinks,
                       const Progress& progress) {
  const Dataset& dataset = check_.dataset;
  Proportions proportions(context_);
  sinks.push_back(&proportions);
  Delivery delivery(check_, filter, sinks);
  Summary& summary = delivery.summary;
  summary.sections = further.sections;
  PlainErrors plain_errors(dataset, check_.settings);
  const auto add_for_dataset = [&](Findings findings) {
    plain_errors.add(findings);
    delivery.add_for_dataset(std::move(findings));
  };

  add_for_dataset(check_.findings);
  add_for_dataset(examine_dataset(context_));
  add_for_dataset(further.of_dataset);

  const auto judge_batch = [&](Batch& batch) {
    std::vector<Verdict> verdicts;
    verdicts.reserve(batch.samples.size());
    for (Sample& sample : batch.samples) {
      Findings findings = with_duplicates(context_, sample, examine_once(sample));
      further.append_to(findings, sample);
      apply_decisions(context_, sample, findings);
      plain_errors.add(findings);
      verdicts.push_back(judge(dataset.profile, sample, std::move(findings)));
      for (const Sink* sink : sinks) sink->prepare(sample, verdicts.back());
    }
    return verdicts;
  };
  std::vector<bool> is_kept;
  samples_.replay(check_.settings.jobs, judge_batch, [&](const Batch& batch, const std::vector<Verdict>& verdicts) {
    for (std::size_t i = 0; i < verdicts.size(); ++i) {
      delivery.add(batch.samples[i], verdicts[i]);
      is_kept.push_back(!verdicts[i].quarantined);
    }
    progress("Judging", summary.samples, batch.progress);
  });

  add_for_dataset(proportions.errors());
  if (summary.quarantined > 0 && !dataset.is_traced)
    add_for_dataset(examine_kept(context_, survey_some(check_, samples_, is_kept, progress), summary.clean_is_fit));

  const auto is_used = [&](std::string_view path) { return analysis_.survey.files.is_used(path); };
  UnreadFiles unread =
      find_unread_files(*check_.tree, dataset, check_.settings, weigh(dataset.profile, check_.findings), is_used);
  summary.coverage = coverage_of(analysis_.survey, unread.paths);
  if (dataset.is_traced) summary.coverage.checked = further.checked;
  add_for_dataset(std::move(unread.findings));
  if (summary.samples > 0) {
    for (const std::string_view path : unread.unlisted_images) add_for_dataset(examine_unlisted(path));
  }
  summary.plain_errors = plain_errors.rules();
  return delivery.finish();
}

}  // namespace datavet
