#pragma once

#include <vector>

#include "layout/manifest/schema.hpp"
#include "layout/manifest/writer.hpp"

namespace datavet {

/// The rows of the manifests, grouped by the image that they name.
class RowGroups {
 public:
  /// Reads every row, and keeps its text. Reports what is wrong with each file as a whole.
  RowGroups(const FileTree& tree, const ManifestList& manifests, const Schema& schema, Findings& findings);

  [[nodiscard]] std::size_t size() const { return groups_.size(); }

  /// The parsed rows of a group. Their spans count from the start of the group's record, which has one row on each
  /// line.
  [[nodiscard]] std::vector<Sample> rows_of(std::size_t group) const;

  /// A sink for the samples of the groups, which writes each manifest with its rows in their old order.
  [[nodiscard]] std::unique_ptr<Sink> writer(const Layout& layout, const std::string& folder) const;

 private:
  class Writer;

  struct Row {
    std::string text;
    std::uint64_t line = 0;
    std::uint32_t part = 0;
    bool ends_in_crlf = false;
    bool too_long = false;
  };

  [[nodiscard]] Sample parse(const Row& row) const;

  const ManifestList& manifests_;
  std::vector<Row> rows_;
  std::vector<std::vector<std::size_t>> groups_;
};

}  // namespace datavet
