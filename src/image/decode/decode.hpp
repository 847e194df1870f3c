#pragma once

#include "image/facts.hpp"
#include "image/scan/cursor.hpp"

namespace datavet::image {

struct DecodeJob {
  Bytes file;
  Bytes simplified;     ///< `Scan::simplified`, or else the file again.
  bool proved = false;  ///< See `Scan::proved`.
  Request request;
};

/// The only way into the codecs, so that they can be loaded only when needed; its name is unmangled for dlsym.
/// Decodes the first picture of a file that the scan has passed, and completes `facts`. Throws only std::bad_alloc.
extern "C" [[gnu::visibility("default")]] void datavet_decode_image(const DecodeJob& job, Facts& facts);

}  // namespace datavet::image
