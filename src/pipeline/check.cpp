#include "pipeline/check.hpp"

#include <chrono>

#include "output/out_folder.hpp"
#include "output/records.hpp"
#include "pipeline/batches.hpp"
#include "util/interrupt.hpp"
#include "util/machine.hpp"
#include "util/path.hpp"

namespace datavet {

Summary check_dataset(const std::string& path, Settings settings, const ProgressListener& progress) {
  const auto start = std::chrono::steady_clock::now();
  if (settings.jobs == 0) settings.jobs = usable_cores();
  if (settings.max_memory == 0) settings.max_memory = usable_memory() / 2;

  std::unique_ptr<Layout> layout;
  with_threads(settings.jobs, [&] { layout = open_dataset(path, settings); });
  OutFolder out(choose_out_folder(settings.out, layout->dataset.root));

  Spool spool(out.staging());
  observe(*layout, settings, spool, progress);
  const Survey surveyed = survey(spool, layout->dataset, settings, progress);
  Summary summary = judge_all(spool, *layout, settings, surveyed, out.staging(), progress);

  if (settings.fast) summary.skipped_rules = {"constant-image"};
  summary.out = out.path();
  summary.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  write_new_file(join_path(out.staging(), "summary.json"), summary_json(summary));
  throw_if_interrupted();
  out.commit();
  return summary;
}

}  // namespace datavet
