#include "pipeline/batches.hpp"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <deque>
#include <mutex>

#include "util/interrupt.hpp"
#include "util/wire.hpp"

namespace datavet {

void with_threads(unsigned threads, const std::function<void()>& job) {
  // Without this, oneTBB starts no more threads than there are cores.
  const tbb::global_control allow(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(static_cast<int>(threads)).execute(job);
}

void for_each_in_parallel(std::size_t count, unsigned threads, const std::function<void(std::size_t)>& job) {
  with_threads(threads, [&] {
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t number) {
      throw_if_interrupted();
      job(number);
    });
  });
}

void run_pipeline(unsigned threads, std::size_t in_flight, const Stages& stages) {
  std::deque<Batch> batches;
  std::vector<Batch*> spare;
  std::mutex mutex;
  const auto take = [&] {
    const std::lock_guard lock(mutex);
    if (spare.empty()) return &batches.emplace_back();
    Batch* batch = spare.back();
    spare.pop_back();
    return batch;
  };
  const auto fill = [&](tbb::flow_control& flow) {
    throw_if_interrupted();
    Batch* batch = take();
    if (!stages.fill(*batch)) flow.stop();
    return batch;
  };
  const auto work = [&](Batch* batch) {
    stages.work(*batch);
    return batch;
  };
  const auto consume = [&](Batch* batch) {
    stages.consume(*batch);
    const std::lock_guard lock(mutex);
    spare.push_back(batch);
  };
  with_threads(threads, [&] {
    tbb::parallel_pipeline(in_flight, tbb::make_filter<void, Batch*>(tbb::filter_mode::serial_in_order, fill) &
                                          tbb::make_filter<Batch*, Batch*>(tbb::filter_mode::parallel, work) &
                                          tbb::make_filter<Batch*, void>(tbb::filter_mode::serial_in_order, consume));
  });
}

void replay(const Spool& spool, unsigned jobs, const std::function<void(Batch&)>& work,
            const std::function<void(Batch&)>& consume) {
  std::uint64_t position = 0;
  const auto fill = [&](Batch& batch) {
    const bool more = spool.read(position, batch.block);
    batch.share = static_cast<double>(position) / static_cast<double>(std::max<std::uint64_t>(spool.size(), 1));
    return more;
  };
  const auto decode_and_work = [&](Batch& batch) {
    std::string_view block = batch.block;
    wire::get(block, batch.samples);
    work(batch);
  };
  run_pipeline(jobs, 4 * jobs, {fill, decode_and_work, consume});
}

}  // namespace datavet
