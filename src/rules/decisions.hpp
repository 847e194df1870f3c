#pragma once

#include <map>
#include <string>
#include <vector>

#include "rules/judge.hpp"

namespace datavet {

extern const Rule pending_decision;

/// Removes the findings that a person chose to keep, and reports each drop or new label that has yet to be applied.
void apply_decisions(const Context& context, const Sample& sample, Findings& findings);

/// Finds out whether the drops and new labels fit a dataset, before any is applied.
class DecisionAudit {
 public:
  explicit DecisionAudit(const Context& context) : context_(context) {}

  void add(const Sample& sample);

  /// Throws an Error if a decision does not fit. Returns how many name an image that the dataset does not have.
  [[nodiscard]] std::uint64_t finish() const;

 private:
  const Context& context_;
  /// For each decision whose path a sample has: why it cannot be applied, or an empty string.
  std::map<const Decision*, std::string> obstacles_;
};

}  // namespace datavet
