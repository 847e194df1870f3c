#include <atomic>
#include <chrono>
#include <iterator>

#include "base/interrupt.hpp"
#include "base/machine.hpp"
#include "datavet/error.hpp"
#include "layout/rows/split_column.hpp"
#include "pipeline/part_cache.hpp"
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
  for (const auto count :
       {&Timings::by_identity, &Timings::by_content, &Timings::probed, &Timings::bytes_read, &Timings::parts_reused})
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
        parts_(check.layout->parts(share)),
        store_(folder),
        cores_(check.settings.jobs),
        storage_(most_waiting_reads(check.settings.jobs)) {}

  void probe_images_with(ImageTools& tools) {
    prober_.emplace(*check_.tree, check_.image_request(), storage_, tools);
    cache_.emplace(check_, tools);
  }

  SampleStore run() {
    // There are more threads than jobs, so that the cores stay busy while some threads wait for storage.
    const unsigned threads = 4 * check_.settings.jobs;
    PartQueue queue(parts_to_read(threads), std::min(check_.settings.jobs, check_.layout->most_open_parts));
    for_each_in_parallel(threads, threads, [&](std::size_t /*thread*/) {
      try {
        observe_batches(queue);
      } catch (...) {
        queue.stop();
        throw;
      }
    });
    store_.finish();
    check_.tree->source().require_unchanged();
    for (const auto& part : parts_) std::ranges::move(part->findings, std::back_inserter(check_.findings));
    check_.timings.observing = check_.watch.lap();
    return std::move(store_);
  }

 private:
  /// Takes the others from the cache.
  std::vector<Part*> parts_to_read(unsigned threads) {
    std::vector<Part*> unread(parts_.size());
    for_each_in_parallel(parts_.size(), threads, [&](std::size_t i) {
      Timings timings;
      if (!cache_ || !cache_->restore(*parts_[i], store_, timings)) unread[i] = parts_[i].get();
      count(timings.by_identity, timings, 0);
    });
    std::erase(unread, nullptr);
    return unread;
  }

  void observe_batches(PartQueue& queue) {
    std::vector<Sample> samples;
    while (true) {
      const auto [part, is_last, samples_so_far] = queue.read_batch(sizer_.size(), samples);
      if (part == nullptr) return;
      throw_if_interrupted();
      if (cache_ && is_last) cache_->finish(*part, samples_so_far);
      if (samples.empty()) continue;
      CoreLease lease(cores_);
      Stopwatch watch;
      complete(samples, lease);
      for (const Sample& sample : samples) check_.outside->refuse_to_fetch(sample);
      Timings timings{.parsing = watch.lap()};
      if (prober_) prober_->probe(samples, lease, timings);
      const std::string encoded = store_.add(part->number, samples);
      if (cache_) cache_->add(*part, samples, encoded);
      sizer_.record(samples.size(), lease.held());
      count(samples.size(), timings, queue.progress());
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

  void count(std::size_t samples, const Timings& timings, double fraction) {
    const std::lock_guard lock(counting_);
    add(check_.timings, timings);
    finished_ += samples;
    progress_("Checking", finished_, fraction);
  }

  LayoutCheck& check_;
  const Progress& progress_;
  const Parts parts_;
  SampleStore store_;
  Cores cores_;
  Storage storage_;
  std::optional<Prober> prober_;
  std::optional<PartCache> cache_;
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
