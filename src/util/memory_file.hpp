#pragma once

#include <string>
#include <utility>

#include "util/file.hpp"

namespace datavet {

/// Bytes in memory that can be read as a file.
class MemoryFile : public InputFile {
 public:
  MemoryFile(std::string name, std::string bytes) : name_(std::move(name)), bytes_(std::move(bytes)) {}

  [[nodiscard]] std::uint64_t size() const final { return bytes_.size(); }
  std::size_t read_at(std::uint64_t offset, char* into, std::size_t size) const final {
    return offset < bytes_.size() ? bytes_.copy(into, size, offset) : 0;
  }
  [[nodiscard]] const std::string& name() const final { return name_; }

 private:
  std::string name_;
  std::string bytes_;
};

}  // namespace datavet
