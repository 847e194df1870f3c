#pragma once

#include <cstdint>
#include <string>

#include "model/sample.hpp"
#include "source/source.hpp"

// Reading image files. What is wrong with a file goes into its state; what is wrong with the machine throws an Error.
namespace datavet {

inline constexpr std::uint64_t max_image_bytes = std::uint64_t{2} << 30;

/// Stats the file, and sets the image's state if it is missing, too large or not a regular file.
FileIdentity look_at_image(const Source& source, const std::string& path, ImageFile& image);

/// Reads `identity.size` bytes. Returns false if the file has changed since `look_at_image`, or cannot be read.
bool read_image(const Source& source, const std::string& path, const FileIdentity& identity, char* into,
                ImageFile& image);

}  // namespace datavet
