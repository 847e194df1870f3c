#include <atomic>
#include <chrono>

#include "pipeline/batches.hpp"
#include "pipeline/passes.hpp"
#include "pipeline/prober.hpp"
#include "util/wire.hpp"

namespace datavet {
namespace {

/// Sizes batches to take about the same time, whether a sample costs microseconds or seconds: long enough to make
/// handing them on cheap, short enough that the cores finish together.
class BatchSizer {
 public:
  [[nodiscard]] std::size_t size() const { return size_.load(std::memory_order_relaxed); }

  void record(std::size_t samples, std::chrono::duration<double> time) {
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

}  // namespace

void observe(Layout& layout, const Settings& settings, Spool& spool, const ProgressListener& progress) {
  constexpr std::size_t batch_bytes = 256 << 10;
  Prober prober(layout.dataset.root, settings);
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
      bytes += sample.record.size();
      batch.samples.push_back(std::move(sample));
    }
    batch.share = layout.progress();
    return !batch.samples.empty();
  };
  const auto work = [&](Batch& batch) {
    const auto start = std::chrono::steady_clock::now();
    for (Sample& sample : batch.samples) layout.complete(sample);
    prober.probe(batch.samples);
    batch.block.clear();
    wire::put(batch.block, batch.samples);
    sizer.record(batch.samples.size(), std::chrono::steady_clock::now() - start);
    // Freed here, in parallel, and not while they wait for their turn.
    for (Sample& sample : batch.samples) sample = {};
  };
  const auto consume = [&](Batch& batch) {
    spool.append(batch.block);
    progress("Checking", finished += batch.samples.size(), batch.share);
  };
  run_pipeline(settings.jobs, 32 * settings.jobs, {fill, work, consume});
  spool.finish_writing();
}

}  // namespace datavet
