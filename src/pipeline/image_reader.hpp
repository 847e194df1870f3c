#pragma once

#include <cstdint>
#include <string>

#include "model/sample.hpp"
#include "source/source.hpp"

// Reading image files. What is wrong with a file goes into its state; what is wrong with the machine throws an Error.
namespace datavet {

inline constexpr std::uint64_t max_image_bytes = std::uint64_t{2} << 30;

FileIdentity look_at_image(const Source& source, const std::string& path, ImageFile& image);

/// Reads `identity.size` bytes. False if the file is no longer the one that was looked at, or cannot be read.
bool read_image(const Source& source, const std::string& path, const FileIdentity& identity, char* into,
                ImageFile& image);

}  // namespace datavet
