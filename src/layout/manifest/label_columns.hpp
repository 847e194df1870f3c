#pragma once

#include "layout/manifest/schema.hpp"

// Finding labels by what the columns hold, where no column has a usual name.
namespace datavet {

/// Fills in the schema's labels or its one-hot columns, or else the columns that might be meant.
void infer_labels(const ManifestSample& sample, const Settings& settings, Schema& schema);

/// Annotations in columns that datavet does not read.
struct UnreadColumns {
  std::string what;  ///< As a message names them; empty if there are none.
  /// They are the dataset's labels, so that a verdict without them would mislead.
  bool are_essential = false;
};
UnreadColumns find_unread_columns(const ManifestSample& sample, const Schema& schema);

}  // namespace datavet
