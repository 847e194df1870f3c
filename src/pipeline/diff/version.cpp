#include "pipeline/diff/version.hpp"

#include <unistd.h>

#include "base/fail.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "model/result_names.hpp"
#include "output/records.hpp"
#include "output/samples/sample_file.hpp"
#include "pipeline/stages.hpp"

namespace datavet::diff {
namespace {

constexpr std::size_t most_summary_bytes = 1 << 30;

struct DatasetFindings : Sink {
  void add_for_dataset(const Finding& finding) override { keys.insert(key_of(finding)); }

  std::set<std::uint64_t> keys;
};

}  // namespace

std::uint64_t key_of(const Finding& finding) {
  return hash64(
      fmt::format("{} {} {} {} {}", finding.rule, name(finding.severity), finding.source, finding.path, finding.what));
}

std::optional<std::string> results_at(const std::string& path) {
  if (is_s3_url(path)) return std::nullopt;
  const bool names_file = is_one_of(name_of(path), {"samples.jsonl", "summary.json"});
  std::string folder = absolute_path(names_file ? parent_of(absolute_path(path)) : path);
  const auto has = [&](std::string_view name) { return is_file(join_path(folder, name)); };
  // An archive of a CI job often lacks the hidden files, and may have only the two that are needed.
  const bool has_our_summary =
      has("summary.json") &&
      contains(File::open(join_path(folder, "summary.json")).bytes_at(0, 256), "\"datavet_version\"");
  if (has(ledger_name) || has_our_summary || (has("samples.jsonl") && has("findings.jsonl"))) return folder;
  return std::nullopt;
}

Version stored_version(const std::string& folder) {
  const std::string summary = join_path(folder, "summary.json");
  const std::string samples = join_path(folder, "samples.jsonl");
  if (!is_file(summary))
    fail("{} has no summary.json, so it does not hold the whole results of a check", display_path(folder));
  return {Table(is_file(samples) ? open_input(samples) : nullptr, read_file(summary, most_summary_bytes),
                display_path(folder))};
}

Version judged_version(LayoutCheck& check, const SampleStore& samples, Judge& judge, const std::string& folder,
                       const Progress& progress) {
  check.outside->refuse_text("the comparison");
  const std::string path = join_path(folder, "version.jsonl");
  File to_write = File::create(path);
  auto to_read = open_input(path);
  if (unlink(path.c_str()) != 0) fail_errno("remove", path);

  SampleFile lines(judge.context(), std::move(to_write), false);
  DatasetFindings of_dataset;
  Filter report_all;
  const Summary summary = judge.deliver({}, report_all, {&lines, &of_dataset}, progress);
  return {.table = Table(std::move(to_read), summary_json(summary), display_path(check.path)),
          .findings_of_dataset = std::move(of_dataset.keys),
          .check = &check,
          .samples = {std::shared_ptr<void>(), &samples}};
}

Version checked_version(LayoutCheck& check, const std::string& folder, const Progress& progress) {
  const auto samples = std::make_shared<const SampleStore>(observe(check, Share{}, check.tools(), folder, progress));
  Judge judge(check, *samples, analyse(check, *samples, folder, progress), folder);
  Version version = judged_version(check, *samples, judge, folder, progress);
  version.samples = samples;
  return version;
}

}  // namespace datavet::diff
