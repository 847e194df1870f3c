#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "model/sample.hpp"

// Reading image files. What is wrong with a file goes into its state; what is wrong with the machine throws an Error.
namespace datavet {

inline constexpr std::uint64_t max_image_bytes = std::uint64_t{2} << 30;

/// Changes whenever a file's bytes do.
struct FileIdentity {
  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  std::uint64_t size = 0;
  std::int64_t modified = 0;  ///< In nanoseconds.
  std::int64_t changed = 0;

  bool operator==(const FileIdentity&) const = default;
};

/// Nothing if the file cannot be read as an image.
std::optional<FileIdentity> look_at_image(const std::string& path, ImageFile& image);

/// Reads `identity.size` bytes. False if the file is no longer the one that was looked at, or cannot be read.
bool read_image(const std::string& path, const FileIdentity& identity, char* into, ImageFile& image);

}  // namespace datavet
