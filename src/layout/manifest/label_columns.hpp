#pragma once

#include "layout/manifest/schema.hpp"

// Finds the label column from the values in the columns, when no column has a usual label name.
namespace datavet {

/// Fills in the schema's `labels` or `one_hot`, or else its `possible_labels`.
void infer_labels(const ManifestSample& sample, const Settings& settings, Schema& schema);

/// Annotations in columns that datavet does not read.
struct UnreadColumns {
  std::string what;  ///< A description for messages; empty if there are none.
  /// Whether they are the dataset's main labels, so that a verdict without them would be misleading.
  bool are_essential = false;
};
UnreadColumns find_unread_columns(const ManifestSample& sample, const Schema& schema);

}  // namespace datavet
