#include "pipeline/results.hpp"

#include "output/records.hpp"
#include "pipeline/thumbnails.hpp"
#include "report/html.hpp"
#include "util/interrupt.hpp"
#include "util/path.hpp"

namespace datavet {
namespace {

void write_groups(const Duplicates& duplicates, const std::string& path) {
  BufferedFile file(File::create(path));
  for (const DuplicateGroup& group : duplicates.groups) file.write(group_line(group));
  file.close();
}

}  // namespace

Results::Results(Check& check, const Context& context, const Guesses& guesses, OutFolder& out)
    : check_(check),
      out_(out),
      verdicts_(out.staging(), context.dataset.profile),
      lists_(out.staging()),
      clean_(check.layout->writer(join_path(out.staging(), "clean"), Purpose::check)),
      statistics_(context),
      gallery_(context),
      review_(context, guesses) {}

std::vector<Sink*> Results::sinks() { return {&verdicts_, &lists_, clean_.get(), &statistics_, &gallery_, &review_}; }

void Results::publish(Summary& summary, ImageTools& tools) {
  write_groups(gallery_.duplicates(), join_path(out_.staging(), "duplicates.jsonl"));
  gallery_.choose(summary);
  review_.choose(gallery_);
  make_thumbnails(gallery_.thumbnails, *check_.layout, check_.settings.jobs, tools);
  write_new_file(join_path(out_.staging(), "report.html"), html_report(summary, statistics_, gallery_, review_));
  tools.cache.flush();
  check_.timings.cache_trouble = tools.cache.trouble();
  check_.timings.reporting = check_.watch.lap();
  publish_summary(summary, check_.timings, out_);
}

void publish_summary(Summary& summary, const Timings& timings, OutFolder& out) {
  summary.timings = timings;
  summary.seconds = timings.total();
  summary.out = out.path();
  write_new_file(join_path(out.staging(), "summary.json"), summary_json(summary));
  throw_if_interrupted();
  out.commit();
}

}  // namespace datavet
