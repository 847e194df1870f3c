#pragma once

#include <set>
#include <string>
#include <vector>

#include "layout/manifest/schema.hpp"
#include "loader/webdataset.hpp"

namespace datavet::tar {

/// A summary of the first samples of some shards.
struct Opening {
  std::vector<webdataset::Names> samples;
  std::vector<Value> rows;  ///< What their .json members hold, for those that have any.

  [[nodiscard]] std::set<std::string> fields() const;
};

/// The role of each member of a sample, and of each field inside its .json members.
struct Roles {
  webdataset::Usual usual;
  std::vector<std::string> labels;  ///< Members.
  std::set<std::string> masks;
  /// The members that --text-column names; if it is not given, every text member is a caption.
  std::optional<std::set<std::string>> texts;
  Schema inside;
  bool shifts_labels = false;

  [[nodiscard]] bool has_texts() const;
  [[nodiscard]] bool has_classes() const;
};

/// Throws an Error if the settings name a field that does not exist, or give classes when there are no labels.
Roles find_roles(webdataset::Usual usual, const Opening& opening, const Settings& settings);

}  // namespace datavet::tar
