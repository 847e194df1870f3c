#pragma once

#include "layout/tar/groups.hpp"
#include "layout/tar/roles.hpp"
#include "model/sample.hpp"

namespace datavet::tar {

/// A sample's record is its repairable members in order, joined by this separator.
inline constexpr char record_separator = '\n';

inline bool is_in_record(webdataset::Content holds) {
  return holds == webdataset::Content::label || holds == webdataset::Content::json;
}

/// The path of a member as findings show it: "shard.tar/0001.jpg".
std::string path_of(const std::string& shard, const Field& field);

/// What the group's .json members hold, as one row. Absent if none of them can be read.
Value row_of(const Group& group);

/// Gives the sample its images, record, row, labels, texts and annotations, taking the contents from the group.
/// `needed` are the usual fields that the sample's split must have.
void read_group(Group& group, const Roles& roles, const std::set<std::string>& needed, Sample& sample);

}  // namespace datavet::tar
