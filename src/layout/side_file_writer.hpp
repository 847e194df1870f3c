#pragma once

#include "layout/layout.hpp"

namespace datavet {

/// Writes the label or caption file of each kept sample, with its repairs. A fix writes only the files that change.
class SideFileWriter : public Sink {
 public:
  /// `encoding` is what --encoding names.
  SideFileWriter(const Layout& layout, std::string encoding, std::string folder, Purpose purpose)
      : layout_(layout), encoding_(std::move(encoding)), folder_(std::move(folder)), purpose_(purpose) {}

  void add(const Sample& sample, const Verdict& verdict) override;
  void finish() override {}

 protected:
  /// Writes the new text of the file `source` to `path`. Does nothing if that has been written already, or lies outside
  /// the root. `allows_mark` is as for `kept_encoding`.
  void write(std::string_view source, std::string_view path, std::string_view text, bool allows_mark = false) const;

 private:
  const Layout& layout_;
  std::string encoding_;
  std::string folder_;
  Purpose purpose_;
};

}  // namespace datavet
