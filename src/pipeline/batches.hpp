#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "model/sample.hpp"
#include "model/timings.hpp"
#include "util/spool.hpp"

namespace datavet {

/// Samples that go through a pipeline together. Batches are used again, which saves most of the allocation.
struct Batch {
  std::vector<Sample> samples;
  std::string block;  ///< The samples as the spool holds them.
  std::vector<Verdict> verdicts;
  Timings timings;
  double share = 0;  ///< Of the pass that is done once this batch is.
};

struct Stages {
  std::function<bool(Batch&)> fill;     ///< Serial; false when there is nothing left.
  std::function<void(Batch&)> work;     ///< Parallel.
  std::function<void(Batch&)> consume;  ///< Serial, in the order of `fill`.
};

/// Runs `job` with that many threads for whatever it does in parallel.
void with_threads(unsigned threads, const std::function<void()>& job);

void for_each_in_parallel(std::size_t count, unsigned threads, const std::function<void(std::size_t)>& job);

/// A tbb::parallel_pipeline with at most `in_flight` batches. The first exception ends it, and is thrown again.
void run_pipeline(unsigned threads, std::size_t in_flight, const Stages& stages);

/// Runs the samples of a spool through `work` and `consume`.
void replay(const Spool& spool, unsigned jobs, const std::function<void(Batch&)>& work,
            const std::function<void(Batch&)>& consume);

}  // namespace datavet
