#pragma once

#include <string>
#include <vector>

#include "listing/file_tree.hpp"

namespace datavet {

/// Where the earlier version of a file can be read.
struct OldCopy {
  const Source& source;
  std::string path;
};

/// Detects what has changed in a manifest. A record consists of pieces, which by default are its lines. The record is
/// unchanged if the earlier version of its manifest had all of its pieces, in any position.
/// `file` is a path from the dataset's root.
class History {
 public:
  History(const FileTree& tree, std::string encoding) : tree_(tree), encoding_(std::move(encoding)) {}
  virtual ~History() = default;

  /// The hashes of the pieces in the earlier version whose meaning has not changed.
  [[nodiscard]] virtual std::vector<std::uint64_t> old_pieces(const std::string& file, const OldCopy& old_copy) const;
  /// The hashes of a record's pieces.
  [[nodiscard]] virtual std::vector<std::uint64_t> pieces_of(std::string_view record) const;

  /// Whether the file may hold the list of classes together with the samples.
  [[nodiscard]] virtual bool may_hold_categories(const std::string& /*file*/) const { return false; }
  [[nodiscard]] virtual bool categories_differ(const std::string& /*file*/, const OldCopy& /*old_copy*/) const {
    return false;
  }
  /// Whether a file that is not part of any sample may list the samples.
  [[nodiscard]] virtual bool may_list_samples(const std::string& /*file*/) const { return false; }
  /// Whether a file such as train.txt holds rows, which are compared one by one.
  [[nodiscard]] virtual bool has_rows_in_split_lists() const { return false; }

 protected:
  const FileTree& tree_;
  const std::string encoding_;
};

/// For a table, in which a new header gives every row a new meaning.
class HistoryWithHeader : public History {
 public:
  using History::History;

  [[nodiscard]] std::vector<std::uint64_t> old_pieces(const std::string& file, const OldCopy& old_copy) const override;
};

/// For JSON, in which a piece is a whole row, however it is spread over lines.
class JsonHistory : public History {
 public:
  using History::History;

  [[nodiscard]] std::vector<std::uint64_t> old_pieces(const std::string& file, const OldCopy& old_copy) const override;
  [[nodiscard]] std::vector<std::uint64_t> pieces_of(std::string_view record) const override;
};

}  // namespace datavet
