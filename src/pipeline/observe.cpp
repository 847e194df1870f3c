#include <atomic>
#include <chrono>
#include <iterator>

#include "base/interrupt.hpp"
#include "base/machine.hpp"
#include "datavet/error.hpp"
#include "layout/rows/split_column.hpp"
#include "pipeline/part_queue.hpp"
#include "pipeline/prober.hpp"
#include "pipeline/stages.hpp"

namespace datavet {
namespace {

/// Chooses batch sizes so that each batch takes about the same time. That time is long enough to make the overhead of a
/// batch small, and short enough for the cores to finish together.
class BatchSizer {
 public:
  [[nodiscard]] std::size_t size() const { return size_.load(std::memory_order_relaxed); }

  void record(std::size_t samples, Seconds time) {
    constexpr double wanted_seconds = 0.015;
    constexpr double most_samples = 256;
    const auto count = static_cast<double>(samples);
    const double fitting = wanted_seconds * count / std::max(time.count(), 1e-6);
    const double largest = std::min(4 * count, most_samples);
    size_.store(static_cast<std::size_t>(std::clamp(fitting, 1.0, largest)), std::memory_order_relaxed);
  }

 private:
  std::atomic<std::size_t> size_ = 1;
};

void add(Timings& sum, const Timings& part) {
  for (const auto time : {&Timings::parsing, &Timings::looking_up, &Timings::reading, &Timings::probing})
    sum.*time += part.*time;
  for (const auto count : {&Timings::by_identity, &Timings::by_content, &Timings::probed, &Timings::bytes_read,
                           &Timings::decoder_failures})
    sum.*count += part.*count;
}

/// How many files may be open while threads wait for slow storage.
unsigned most_waiting_reads(unsigned jobs) {
  return static_cast<unsigned>(std::clamp<std::uint64_t>(raise_open_file_limit() / 4, 1, std::min(64 * jobs, 512U)));
}

/// Takes batches from the parts to the store, on several threads.
class Observer {
 public:
  Observer(LayoutCheck& check, Share share, const std::string& folder, const Progress& progress)
      : check_(check),
        progress_(progress),
        parts_(check.layout->parts(share), std::min(check.settings.jobs, check.layout->most_open_parts)),
        store_(folder),
        cores_(check.settings.jobs),
        storage_(most_waiting_reads(check.settings.jobs)) {}

  void probe_images_with(ImageTools& tools) { prober_.emplace(*check_.tree, check_.image_request(), storage_, tools); }

  SampleStore run() {
    // There are more threads than jobs, so that the cores stay busy while some threads wait for storage.
    const unsigned threads = 4 * check_.settings.jobs;
    for_each_in_parallel(threads, threads, [&](std::size_t /*thread*/) {
      try {
        observe_batches();
      } catch (...) {
        parts_.stop();
        throw;
      }
    });
    store_.finish();
    check_.tree->source().require_unchanged();
    Findings& findings = check_.findings;
    std::ranges::move(parts_.findings(), std::back_inserter(findings));
    check_.timings.observing = check_.watch.lap();
    return std::move(store_);
  }

 private:
  void observe_batches() {
    std::vector<Sample> samples;
    while (const Part* part = parts_.read_batch(sizer_.size(), samples)) {
      throw_if_interrupted();
      if (samples.empty()) continue;
      CoreLease lease(cores_);
      Stopwatch watch;
      complete(samples, lease);
      for (const Sample& sample : samples) check_.outside->refuse_to_fetch(sample);
      Timings timings{.parsing = watch.lap()};
      if (prober_) prober_->probe(samples, lease, timings);
      store_.add(part->number, samples);
      sizer_.record(samples.size(), lease.held());
      count(samples.size(), timings);
    }
  }

  void complete(std::vector<Sample>& samples, CoreLease& lease) {
    const Layout& layout = *check_.layout;
    if (layout.completes_from_files) {
      storage_.for_each(samples.size(), reading_records_, lease, [&](std::size_t i) { layout.complete(samples[i]); });
    } else {
      for (Sample& sample : samples) layout.complete(sample);
    }
    for (Sample& sample : samples) read_split_column(layout.split_column, sample);
  }

  void count(std::size_t samples, const Timings& timings) {
    const std::lock_guard lock(counting_);
    add(check_.timings, timings);
    finished_ += samples;
    progress_("Checking", finished_, parts_.progress());
  }

  LayoutCheck& check_;
  const Progress& progress_;
  PartQueue parts_;
  SampleStore store_;
  Cores cores_;
  Storage storage_;
  std::optional<Prober> prober_;
  Latency reading_records_;
  BatchSizer sizer_;
  std::mutex counting_;
  std::uint64_t finished_ = 0;
};

SampleStore run_without_quoting_outside(Observer& observer, const LayoutCheck& check) {
  try {
    return observer.run();
  } catch (const Error&) {
    check.outside->refuse_text("the reason why the check has failed");
    throw;
  }
}

}  // namespace

SampleStore observe(LayoutCheck& check, Share share, ImageTools& tools, const std::string& folder,
                    const Progress& progress) {
  Observer observer(check, share, folder, progress);
  observer.probe_images_with(tools);
  SampleStore store = run_without_quoting_outside(observer, check);
  tools.cache.flush();
  return store;
}

SampleStore read_records(LayoutCheck& check, const std::string& folder, const Progress& progress) {
  Observer observer(check, {}, folder, progress);
  return run_without_quoting_outside(observer, check);
}

}  // namespace datavet
