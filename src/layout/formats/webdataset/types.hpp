#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/parse/value.hpp"
#include "model/finding.hpp"

// Hugging Face's tar reader infers the members and types of all splits from a few samples of one shard.
namespace datavet::webdataset {

inline constexpr std::size_t samples_for_types = 5;

/// The position of the shard that those samples come from: the first shard of the last split. `splits` gives the split
/// of each shard.
std::size_t shard_for_types(std::span<const std::string> splits);

/// The types that Hugging Face infers.
class Types {
 public:
  /// `rows` hold what is in the .json members of the first samples of `shard`. Reports types that they disagree on.
  Types(std::span<const Value> rows, std::string shard, Findings& findings);

  /// Reports the values that do not fit. Each field is reported once: `said` holds those that have been.
  void check(const Value& row, std::set<std::string>& said, Findings& findings) const;

  /// Two that have the same bytes report the same.
  [[nodiscard]] std::string bytes() const;

 private:
  std::string shard_;
  /// By the path of a field, such as "objects[].bbox".
  std::map<std::string, Value::Kind> kinds_;
};

/// Reports members that the other shards have, and the first samples of `shard` do not.
void report_lost_members(Findings& findings, std::string_view shard, const std::set<std::string>& fields);

}  // namespace datavet::webdataset
