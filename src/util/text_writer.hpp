#pragma once

#include <string>

#include "util/text_reader.hpp"

namespace datavet {

/// Saves a UTF-8 file again in this encoding, with a byte-order mark if that has one. The file stays as it is if the
/// encoding lacks one of its characters.
void save_in_encoding(const std::string& path, const Encoding& encoding);

}  // namespace datavet
