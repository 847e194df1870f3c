#include <atomic>
#include <chrono>

#include "model/pixel_limit.hpp"
#include "pipeline/batches.hpp"
#include "pipeline/passes.hpp"
#include "pipeline/prober.hpp"
#include "util/machine.hpp"
#include "util/stopwatch.hpp"
#include "util/wire.hpp"

namespace datavet {
namespace {

/// Sizes batches to take about the same time, whether a sample costs microseconds or seconds: long enough to make
/// handing them on cheap, short enough that the cores finish together.
class BatchSizer {
 public:
  [[nodiscard]] std::size_t size() const { return size_.load(std::memory_order_relaxed); }

  void record(std::size_t samples, Seconds time) {
    constexpr double wanted_seconds = 0.015;
    constexpr double most_samples = 256;
    const auto count = static_cast<double>(samples);
    const double fitting = wanted_seconds * count / std::max(time.count(), 1e-6);
    size_.store(static_cast<std::size_t>(std::clamp(fitting, 1.0, std::min(4 * count, most_samples))),
                std::memory_order_relaxed);
  }

 private:
  std::atomic<std::size_t> size_ = 1;
};

void add(Timings& sum, const Timings& part) {
  for (const auto time : {&Timings::parsing, &Timings::looking_up, &Timings::reading, &Timings::probing})
    sum.*time += part.*time;
  for (const auto count : {&Timings::by_identity, &Timings::by_content, &Timings::probed, &Timings::bytes_read})
    sum.*count += part.*count;
}

}  // namespace

std::vector<std::string> rules_left_out(const Profile& profile, const Settings& settings) {
  std::vector<std::string> ids;
  for (const Rule* rule : all_rules()) {
    if (!settings.fast || !(rule->needs_pixels || rule->helped_by_pixels)) continue;
    if (profile.severity(*rule) >= settings.fail_on) return {};
    if (rule->needs_pixels) ids.emplace_back(rule->id);
  }
  return ids;
}

Timings observe(Layout& layout, const Settings& settings, ImageTools& tools, Spool& spool,
                const ProgressListener& progress) {
  constexpr std::size_t batch_bytes = 256 << 10;
  Cores cores(settings.jobs);
  // Each of these threads has a file open while it waits.
  Storage storage(std::clamp<std::uint64_t>(raise_open_file_limit() / 4, 1, std::min(64 * settings.jobs, 512U)));
  const Profile& profile = layout.dataset.profile;
  const image::Request request{.pixels = rules_left_out(profile, settings).empty(), .max_pixels = pixel_limit(profile)};
  Prober prober(*layout.tree, request, storage, tools);
  Latency reading_records;
  Timings timings;
  BatchSizer sizer;
  std::uint64_t started = 0;
  std::uint64_t finished = 0;
  bool more = true;

  const auto fill = [&](Batch& batch) {
    batch.samples.clear();
    for (std::size_t bytes = 0; more && batch.samples.size() < sizer.size() && bytes < batch_bytes;) {
      Sample sample{.index = started};
      more = layout.next(sample);
      if (!more) break;
      ++started;
      if (!layout.is_shared_by_part && !layout.share.has(sample.index)) continue;
      bytes += sample.record.size();
      // Members of an archive are gone again before the batch waits for its turn, so they count for less.
      for (const ImageFile& image : sample.images) bytes += image.bytes ? image.bytes->size() / 8 : 0;
      batch.samples.push_back(std::move(sample));
    }
    batch.share = layout.progress();
    return !batch.samples.empty();
  };
  const auto work = [&](Batch& batch) {
    Turn turn(cores);
    Stopwatch watch;
    if (layout.completes_from_files) {
      storage.for_each(batch.samples.size(), reading_records, turn,
                       [&](std::size_t i) { layout.complete(batch.samples[i]); });
    } else {
      for (Sample& sample : batch.samples) layout.complete(sample);
    }
    batch.timings = {.parsing = watch.lap()};
    // The smoke test opens the pictures itself, and perhaps only a few.
    if (!settings.smoke.alone) prober.probe(batch.samples, turn, batch.timings);
    batch.block.clear();
    wire::put(batch.block, batch.samples);
    sizer.record(batch.samples.size(), turn.held());
    // Freed here, in parallel, and not while they wait for their turn.
    for (Sample& sample : batch.samples) sample = {};
  };
  const auto consume = [&](Batch& batch) {
    spool.append(batch.block);
    add(timings, batch.timings);
    progress("Checking", finished += batch.samples.size(), batch.share);
  };
  run_pipeline(4 * settings.jobs, 32 * settings.jobs, {fill, work, consume});
  spool.finish_writing();
  tools.cache.flush();
  return timings;
}

}  // namespace datavet
