#include <fcntl.h>
#include <unistd.h>

#include "base/fail.hpp"
#include "base/file.hpp"
#include "base/machine.hpp"
#include "commands/cli/command.hpp"
#include "output/records.hpp"
#include "output/text_report.hpp"
#include "output/timings_report.hpp"
#include "pipeline/ci/formats.hpp"

namespace datavet::cli {
namespace {

std::string in_format(const Summary& summary, const Settings& settings) {
  if (settings.format == "json") return summary_json(summary);
  if (settings.format == "github") return ci::github_annotations(summary);
  if (settings.format == "markdown") return ci::github_job_summary(summary);
  if (settings.format == "sarif") return ci::sarif(summary);
  if (settings.format == "junit") return ci::junit(summary, settings.fail_on);
  return text_report(summary, Terminal::of(STDOUT_FILENO), settings.verbosity);
}

}  // namespace

void add_job_summary(std::string_view markdown) {
  const std::string path = environment("GITHUB_STEP_SUMMARY");
  if (path.empty()) return;
  const Descriptor file(open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666));
  if (!file || write(file.get(), markdown.data(), markdown.size()) != std::ssize(markdown)) fail_errno("write", path);
}

void remark_on_cache(const std::string& trouble) {
  if (!trouble.empty()) remark("going on without the cache: " + trouble);
}

ExitStatus present(const Summary& summary, const Settings& settings) {
  remark_on_cache(summary.timings.cache_trouble);
  if (settings.timings) std::fputs(timings_report(summary).c_str(), stderr);
  print(in_format(summary, settings));
  if (settings.format == "github") add_job_summary(ci::github_job_summary(summary));
  return summary.passed || settings.exit_zero ? passed : failed;
}

}  // namespace datavet::cli
