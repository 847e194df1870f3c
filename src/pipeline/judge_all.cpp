#include <algorithm>
#include <mutex>
#include <set>

#include "layout/coverage/unread.hpp"
#include "output/image_lists.hpp"
#include "output/records.hpp"
#include "pipeline/batches.hpp"
#include "pipeline/passes.hpp"
#include "rules/judge.hpp"
#include "rules/tally.hpp"
#include "settings/profile.hpp"
#include "util/path.hpp"

namespace datavet {
namespace {

/// The rules that would be errors for a hand-written loader. Any number of threads may add to it.
class PlainErrors {
 public:
  explicit PlainErrors(Settings settings) {
    settings.rules = "plain";
    plain_ = load_profile(settings, "plain");
  }

  void add(const Findings& findings) {
    for (const Finding& finding : findings) {
      if (plain_.severity(find_rule(finding.rule)) != Severity::error) continue;
      const std::lock_guard lock(mutex_);
      rules_.insert(finding.rule);
    }
  }

  [[nodiscard]] std::vector<std::string> rules() const { return {rules_.begin(), rules_.end()}; }

 private:
  Profile plain_;
  std::mutex mutex_;
  std::set<std::string> rules_;
};

Coverage coverage_of(const Survey& surveyed, const std::vector<std::string_view>& unread) {
  Coverage coverage{.checked = {"pictures"}, .unread_count = unread.size()};
  const auto has_values = [](const LabelSpread& spread) { return spread.kind != LabelKind::none; };
  const auto has_text = [](const SplitCounts& split) { return split.with_text > 0; };
  if (std::ranges::any_of(surveyed.labels, has_values) || has_values(surveyed.categories))
    coverage.checked.emplace_back("labels");
  if (surveyed.boxes.boxes > 0) coverage.checked.emplace_back("boxes");
  if (surveyed.has_polygons) coverage.checked.emplace_back("polygons");
  if (surveyed.has_keypoints) coverage.checked.emplace_back("keypoints");
  if (surveyed.has_masks) coverage.checked.emplace_back("masks");
  if (std::ranges::any_of(surveyed.splits, has_text)) coverage.checked.emplace_back("text");
  for (const std::string_view path : std::span(unread).first(std::min(unread.size(), Coverage::most_paths)))
    coverage.unread.emplace_back(path);
  return coverage;
}

}  // namespace

Survey survey(const Spool& spool, const Dataset& dataset, const Settings& settings, const ProgressListener& progress,
              const std::function<bool(const Sample&)>& counts) {
  Survey surveyed;
  replay(
      spool, settings.jobs, [](Batch& /*decoded is enough*/) {},
      [&](Batch& batch) {
        for (const Sample& sample : batch.samples) {
          if (counts(sample)) surveyed.add(sample);
        }
        progress("Surveying", surveyed.samples, batch.share);
      });
  surveyed.settle(dataset, settings);
  return surveyed;
}

std::vector<bool> kept_samples(const Spool& spool, const Context& context, const std::vector<bool>& wanted) {
  std::vector<bool> is_kept;
  const auto work = [&](Batch& batch) {
    batch.verdicts.clear();
    for (Sample& sample : batch.samples) {
      batch.verdicts.push_back(wanted[sample.index] ? judge(context.dataset.profile, sample, examine(context, sample))
                                                    : Verdict{.quarantined = true});
    }
  };
  replay(spool, context.settings.jobs, work, [&](Batch& batch) {
    for (const Verdict& verdict : batch.verdicts) is_kept.push_back(!verdict.quarantined);
  });
  return is_kept;
}

Summary judge_all(const Spool& spool, const Layout& layout, const Context& context, const Extras& extras,
                  const std::string& folder, const ProgressListener& progress, const VerdictListener& listener) {
  const Settings& settings = context.settings;
  const bool by_rules = !settings.smoke.alone;
  const Profile& profile = layout.dataset.profile;
  Summary summary{.has_clean = by_rules, .dataset = layout.dataset, .sections = extras.sections};
  PlainErrors plain_errors(settings);
  BufferedFile findings_file(File::create(join_path(folder, "findings.jsonl")));
  BufferedFile quarantine_file(File::create(join_path(folder, "quarantine.jsonl")));
  ImageLists lists(folder);
  const auto clean =
      by_rules ? layout.writer(join_path(folder, "clean"), settings.fixing ? Purpose::fix : Purpose::check) : nullptr;

  Findings unexcused;
  const auto write_findings = [&](const Sample* sample, const Findings& findings) -> const Findings& {
    if (extras.excuse) extras.excuse(sample, unexcused = findings);
    const Findings& reported = extras.excuse ? unexcused : findings;
    for (const Finding& finding : reported) {
      findings_file.write(finding_line(finding, profile));
      if (listener.of_reported) listener.of_reported(finding, sample);
    }
    return reported;
  };
  const auto add_for_dataset = [&](Findings findings) {
    plain_errors.add(findings);
    findings = weigh(profile, std::move(findings));
    tally_dataset(summary, findings, write_findings(nullptr, findings));
    if (listener.of_dataset) std::ranges::for_each(findings, listener.of_dataset);
  };
  if (by_rules) {
    add_for_dataset(layout.findings);
    add_for_dataset(examine_dataset(context));
  }
  add_for_dataset(extras.of_dataset);

  std::vector<bool> is_kept;
  const auto work = [&](Batch& batch) {
    batch.verdicts.clear();
    for (Sample& sample : batch.samples) {
      Findings findings = by_rules ? examine(context, sample) : Findings();
      sample.broken = sample.broken && by_rules;
      if (const auto extra = extras.of_samples.find(sample.index); extra != extras.of_samples.end())
        findings.insert(findings.end(), extra->second.begin(), extra->second.end());
      plain_errors.add(findings);
      batch.verdicts.push_back(judge(profile, sample, std::move(findings)));
    }
  };
  replay(spool, settings.jobs, work, [&](Batch& batch) {
    for (std::size_t i = 0; i < batch.samples.size(); ++i) {
      const Sample& sample = batch.samples[i];
      const Verdict& verdict = batch.verdicts[i];
      tally_sample(summary, sample, verdict, write_findings(&sample, verdict.findings));
      is_kept.push_back(!verdict.quarantined);
      if (verdict.quarantined) quarantine_file.write(quarantine_line(sample, verdict));
      lists.add(sample, verdict);
      if (clean) clean->add(sample, verdict);
      if (listener.of_sample) listener.of_sample(sample, verdict);
    }
    progress("Judging", summary.samples, batch.share);
  });

  if (by_rules && summary.quarantined > 0) {
    const Survey kept =
        survey(spool, layout.dataset, settings, progress, [&](const Sample& sample) { return is_kept[sample.index]; });
    add_for_dataset(examine_kept(context, kept, summary.clean_is_fit));
  }
  UnreadFiles unread =
      find_unread_files(layout, settings, [&](std::string_view path) { return context.survey.files.is_used(path); });
  summary.coverage = coverage_of(context.survey, unread.paths);
  if (by_rules) add_for_dataset(std::move(unread.findings));
  if (by_rules && summary.samples > 0) {
    for (const std::string_view path : unread.unlisted_images) add_for_dataset(examine_unlisted(path));
  }

  if (clean) clean->finish();
  lists.finish(summary);
  findings_file.close();
  quarantine_file.close();
  if (by_rules && layout.dataset.splits_share_columns && settings.rules.empty())
    summary.plain_errors = plain_errors.rules();
  if (extras.conclude) extras.conclude(summary);
  close_tally(summary, settings);
  return summary;
}

}  // namespace datavet
