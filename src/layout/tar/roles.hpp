#pragma once

#include <set>
#include <string>
#include <vector>

#include "layout/manifest/schema.hpp"
#include "loader/webdataset.hpp"

namespace datavet::tar {

/// What the first samples of some shards show.
struct Opening {
  std::vector<webdataset::Names> samples;
  std::vector<Value> rows;  ///< What their .json members hold, for those that have any.

  [[nodiscard]] std::set<std::string> fields() const;
};

/// What the members of a sample, and the fields inside its .json members, stand for.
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

/// Throws an Error if the settings name a field that there is not, or speak of labels where there are none.
Roles find_roles(webdataset::Usual usual, const Opening& opening, const Settings& settings);

}  // namespace datavet::tar
