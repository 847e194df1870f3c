#include <unistd.h>

#include "base/fail.hpp"
#include "base/machine.hpp"
#include "base/path.hpp"
#include "commands/cli/command.hpp"
#include "commands/cli/run.hpp"
#include "layout/listing/dataset_path.hpp"
#include "output/report/html.hpp"
#include "output/text_report.hpp"
#include "pipeline/ci/earlier_settings.hpp"
#include "pipeline/diff/describe.hpp"
#include "pipeline/diff/pictures.hpp"
#include "pipeline/results.hpp"
#include "source/folder_source.hpp"

namespace datavet::cli {
namespace {

constexpr std::int64_t diff_format_version = 1;

/// OLD or NEW.
struct Operand {
  Operand(const Arguments& arguments, std::string typed) : word(std::move(typed)), results(diff::results_at(word)) {
    if (results || !source_for(word)->stat(word).exists()) return;
    path = dataset_path(word);
    given = gather_settings(settings_request(arguments, path));
    Settings settings = settings_for_checking(arguments, given);
    settings.semantic = {};
    // NOLINTNEXTLINE(modernize-make-unique): a LayoutCheck cannot be moved.
    check.reset(new LayoutCheck(open_check(source_for(path), path, settings)));
  }

  [[nodiscard]] bool exists() const { return results || check; }

  std::string word;
  std::optional<std::string> results;
  // These are set for a dataset.
  std::string path;
  GivenSettings given;
  std::unique_ptr<LayoutCheck> check;
  std::unique_ptr<const diff::Version> version;
};

/// A folder that is in neither dataset, and holds neither's results.
std::string folder_for_diff(const std::string& requested, const Operand& old, const Operand& now) {
  std::string folder = requested;
  for (const Operand* operand : {&now, &old}) {
    const bool is_in_it =
        operand->check && (folder.empty() || path_within(real_path(operand->check->dataset.root), real_path(folder)));
    if (requested.empty() && is_in_it)
      folder = out_subfolder(choose_out_folder("", operand->check->dataset.root), "diff");
  }
  if (folder.empty()) folder = out_subfolder(out_subfolder(absolute_path("."), "datavet-out"), "diff");
  for (const Operand* operand : {&now, &old}) {
    if (operand->check) choose_out_folder(folder, operand->check->dataset.root);
    if (operand->results && real_path(*operand->results) == real_path(folder))
      fail("--out: {} holds the results that are compared; choose another folder", display_path(folder));
  }
  return folder;
}

/// Opens NEW as it was at the commit that OLD names. Returns the files whose earlier bytes have not been fetched.
std::vector<std::string> open_commit(Operand& old, const Operand& now, const std::string& folder) {
  const std::string root = now.check ? now.check->dataset.root : "";
  if (!now.check || !is_local(now.check->tree->source()) || ci::repositories_around(real_path(root)).empty())
    fail("{} does not exist. It can name a commit only if {} is a dataset in a git repository", quote(old.word),
         quote(now.word));
  const auto source =
      std::make_shared<const ci::CommitSource>(ci::Commit(root, old.word, ci::Commit::Choice::named), folder);
  if (!source->stat(absolute_path(now.path)).exists())
    fail("the commit {} does not have {}", quote(old.word), quote(now.word));
  const auto settings = ci::settings_at_commit(now.given, now.path, old.word, ci::Commit::Choice::named);
  if (!settings)
    fail("the settings of the commit {} cannot be read; pass --config none, and give them as flags", quote(old.word));
  old.check = std::make_unique<LayoutCheck>(source, now.path, *settings);
  return source->unfetched_in(root);
}

void read_versions(Operand& old, Operand& now, OutFolder& out, unsigned jobs) {
  const std::array operands{&old, &now};
  for_each_in_parallel(operands.size(), jobs, [&](std::size_t i) {
    Operand& operand = *operands.at(i);
    if (operand.results)
      operand.version = std::make_unique<const diff::Version>(diff::stored_version(*operand.results));
  });
  ProgressBar bar;
  for (Operand* operand : operands) {
    if (operand->results) {
      out.keep_as_private_as(join_path(*operand->results, "samples.jsonl"));
      continue;
    }
    keep_as_private_as(*operand->check, out);
    operand->version = std::make_unique<const diff::Version>(
        diff::checked_version(*operand->check, out.staging(), std::bind_front(&ProgressBar::show, &bar)));
  }
}

/// A verdict holds only for the reading that it was made with, and so does a comparison.
std::vector<std::string> doubts_about(const Operand& old, const Operand& now) {
  std::vector<std::string> remarks;
  for (const Operand* operand : {&old, &now}) {
    if (!operand->check) continue;
    for (const Doubt& doubt : operand->check->dataset.doubts)
      remarks.push_back(fmt::format("The reading of {} is in doubt: {}", operand->word, doubt.text()));
  }
  return remarks;
}

Section section_of(const diff::Comparison& comparison, const Operand& old, const Operand& now,
                   const std::vector<std::string>& remarks, OutFolder& out) {
  Section section{.name = "changes",
                  .lines = diff::as_lines(comparison),
                  .markdown = diff::as_markdown(comparison),
                  .pictures = diff::pictures_json(comparison, *old.version, *now.version, out)};
  for (const std::string& remark : remarks) {
    section.lines.push_back(remark);
    section.markdown += as_markdown(remark) + "\n\n";
  }
  JsonObject object;
  object.value("format_version", diff_format_version).text("datavet_version", DATAVET_VERSION);
  object.text("old", old.word).text("new", now.word).text("out", out.path());
  diff::add_as_json(comparison, object);
  section.json = object.texts("remarks", remarks).line();
  return section;
}

ExitStatus run_diff(const Arguments& arguments) {
  // A datavet.yaml says how its dataset is read. Only flags say what becomes of the comparison.
  const Settings flags = make_settings(arguments.assignments);
  if (is_one_of(flags.format, {"sarif", "junit"})) fail("--format: diff prints text, json, markdown or github");
  const unsigned jobs = flags.jobs == 0 ? usable_cores() : flags.jobs;
  Operand now(arguments, arguments.operands.back());
  if (!now.exists()) fail("{} does not exist", quote(now.word));
  Operand old(arguments, arguments.operands.front());
  OutFolder out(folder_for_diff(flags.out, old, now));
  const std::vector<std::string> unfetched =
      old.exists() ? std::vector<std::string>() : open_commit(old, now, out.staging());
  read_versions(old, now, out, jobs);

  const diff::Comparison comparison(old.version->table, now.version->table, jobs);
  std::vector<std::string> remarks = doubts_about(old, now);
  if (!unfetched.empty()) remarks.push_back(ci::about_unfetched(unfetched));
  const Section section = section_of(comparison, old, now, remarks, out);
  const std::string title = fmt::format("From {} to {}", old.word, now.word);
  diff::write_changes(comparison, join_path(out.staging(), "diff.jsonl"));
  write_new_file(join_path(out.staging(), "report.html"), html_comparison(title, section));
  write_new_file(join_path(out.staging(), "summary.json"), section.json);
  out.commit();

  const std::string markdown = fmt::format("### {}\n\n{}", as_markdown(title), section.markdown);
  if (flags.format == "github") add_job_summary(markdown);
  if (flags.format == "json") {
    print(section.json);
  } else if (flags.format == "text") {
    const Terminal terminal = Terminal::of(STDOUT_FILENO);
    print(fmt::format("{}\n{}Results are in {}: report.html, diff.jsonl\n", terminal.bold(printable(title)),
                      lines_of(section, terminal), printable(display_path(out.path()))));
  } else {
    print(markdown);
  }
  return passed;
}

}  // namespace

Command diff_command() {
  return {.name = "diff",
          .summary = "Say what differs between two versions of a dataset, in one layout or in two",
          .operand = "OLD NEW",
          .operand_help = "A dataset, or the results of a check. OLD may also be a git revision of NEW",
          .takes_settings = true,
          .common = {"format", "out"},
          .idle_options = {"repair", "fail-on", "max-quarantined", "baseline", "changed-since", "frozen", "exit-zero",
                           "verbose", "quiet", "timings", option_groups::semantic, option_groups::smoke,
                           option_groups::machine},
          .run = run_diff};
}

}  // namespace datavet::cli
