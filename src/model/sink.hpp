#pragma once

#include "model/sample.hpp"
#include "model/summary.hpp"

namespace datavet {

/// Receives the verdicts in input order, on one thread at a time. A sink overrides only what it needs.
class Sink {
 public:
  virtual ~Sink() = default;

  /// May be called before `add`, on any thread and in any order, so that slow work need not wait its turn.
  virtual void prepare(const Sample& /*sample*/, Verdict& /*verdict*/) const {}
  /// Receives every sample, with all of its findings.
  virtual void add(const Sample& /*sample*/, const Verdict& /*verdict*/) {}
  /// Receives every finding about the dataset as a whole.
  virtual void add_for_dataset(const Finding& /*finding*/) {}
  /// Receives the findings that the filter lets through. The sample is null for a finding about the whole dataset.
  virtual void add_reported(const Finding& /*finding*/, const Sample* /*sample*/) {}

  /// Called once, after the last verdict.
  virtual void finish() {}
  /// Called after `finish`, to add what the sink has counted.
  virtual void add_to_summary(Summary& /*summary*/) const {}
};

/// Decides which findings count against the gate. This one lets all of them through.
class Filter {
 public:
  virtual ~Filter() = default;

  /// Removes findings. They still decide what is quarantined, but they are not reported and do not fail the gate. It
  /// is called for every sample in input order, and with a null sample for findings about the whole dataset.
  virtual void excuse(const Sample* /*sample*/, Findings& /*findings*/) {}
  /// Called once, after the last finding.
  virtual void finish(Summary& /*summary*/) {}
};

}  // namespace datavet
