#pragma once

#include "layout/layout.hpp"

namespace datavet {

/// Writes each kept sample's own label or caption file, with its repairs. For a fix, only those that change.
class SideFileWriter : public CleanWriter {
 public:
  SideFileWriter(std::string folder, Purpose purpose) : folder_(std::move(folder)), purpose_(purpose) {}

  void add(const Sample& sample, const Verdict& verdict) override;
  void finish() override {}

 protected:
  /// Does nothing if the file has been written already, or lies outside the root.
  void write(std::string_view path, std::string_view text) const;

 private:
  std::string folder_;
  Purpose purpose_;
};

}  // namespace datavet
