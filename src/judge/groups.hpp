#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "model/dataset.hpp"
#include "model/sample.hpp"
#include "model/settings/settings.hpp"

namespace datavet {

/// Follows the columns of --split-column and --group-by through the samples.
class Groups {
 public:
  explicit Groups(const Settings& settings) : settings_(settings) {}

  /// Throws an Error if the split column has too many values to be one.
  void add(const Sample& sample);
  /// Reports each group that is in several splits, and says in the traits what was checked. Throws an Error if no row
  /// has one of the columns.
  void finish(Dataset& dataset, Findings& findings) const;

 private:
  struct InSplit {
    const std::string* split = nullptr;
    std::uint64_t samples = 0;
  };

  void require_column(std::uint64_t rows, std::string_view flag, const std::string& column) const;

  const Settings& settings_;
  std::set<std::string> splits_;
  std::unordered_map<std::string, std::vector<InSplit>> groups_;
  std::vector<std::string> first_columns_;
  std::uint64_t samples_ = 0;
  std::uint64_t with_split_ = 0;
  std::uint64_t with_group_ = 0;
};

}  // namespace datavet
