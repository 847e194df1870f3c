#pragma once

#include <string>
#include <vector>

#include "listing/file_tree.hpp"

namespace datavet {

/// Tells what has changed in a manifest. A record is made of pieces, and it is old if the earlier version of its
/// manifest had each of them, wherever they stood. Here a piece is a line.
///
/// `file` is a path from the dataset's root, and `old_copy` is a local file that holds its earlier version.
class History {
 public:
  History(const FileTree& tree, std::string encoding) : tree_(tree), encoding_(std::move(encoding)) {}
  virtual ~History() = default;

  /// The hashes of the old pieces that still mean what they did.
  [[nodiscard]] virtual std::vector<std::uint64_t> old_pieces(const std::string& file,
                                                              const std::string& old_copy) const;
  /// The hashes of a record's pieces.
  [[nodiscard]] virtual std::vector<std::uint64_t> pieces_of(std::string_view record) const;

  /// Whether the file may hold the list of classes together with the samples.
  [[nodiscard]] virtual bool may_hold_categories(const std::string& /*file*/) const { return false; }
  [[nodiscard]] virtual bool categories_differ(const std::string& /*file*/, const std::string& /*old_copy*/) const {
    return false;
  }
  /// Whether a file that belongs to no one sample may decide which samples there are.
  [[nodiscard]] virtual bool may_list_samples(const std::string& /*file*/) const { return false; }

 protected:
  const FileTree& tree_;
  const std::string encoding_;
};

/// For a table, in which a new header gives every row a new meaning.
class HistoryWithHeader : public History {
 public:
  using History::History;

  [[nodiscard]] std::vector<std::uint64_t> old_pieces(const std::string& file,
                                                      const std::string& old_copy) const override;
};

}  // namespace datavet
