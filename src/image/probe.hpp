#pragma once

#include <cstdint>
#include <span>

#include "image/facts.hpp"

namespace datavet::image {

/// Sniffs, scans and decodes one file. Bad bytes are reported in the result; a lack of memory is not their fault, and
/// throws std::bad_alloc. Codecs can crash on hostile input, so only worker processes call this.
Facts probe(std::span<const std::uint8_t> bytes, Request request);

}  // namespace datavet::image
