#pragma once

#include <optional>

#include "image/facts.hpp"
#include "image/render.hpp"
#include "image/rewrite.hpp"
#include "image/scan/raster.hpp"

namespace datavet::image {

struct DecodeJob {
  Bytes file;
  Bytes simplified;     ///< `Scan::simplified`, or else the file again.
  bool proved = false;  ///< See `Scan::proved`.
  Request request;
  /// 1, 2, 4 or 8: how much smaller a JPEG may come, unless a histogram is asked for.
  int reduction = 1;
  /// If the scan has made one, it is taken from here and no codec runs.
  std::optional<Raster>* raster = nullptr;
};

struct RecodeJob {
  Bytes file;
  const Facts& facts;
  const Rewrite& wanted;
};

struct RenderJob {
  Bytes file;
  const Facts& facts;
  Render wanted;
};

// The only ways into the codecs, so that they can be loaded only when needed. The names are unmangled for dlsym.

/// Makes a file of the same format with the changed pixels and no metadata, or says why it cannot. Throws only
/// std::bad_alloc.
extern "C" [[gnu::visibility("default")]] void datavet_recode_image(const RecodeJob& job, Rewritten& result);

/// Leaves `result` empty if it cannot. Throws only std::bad_alloc.
extern "C" [[gnu::visibility("default")]] void datavet_render_image(const RenderJob& job, std::string& result);

/// Decodes the first image of a file that the scan has passed, and completes `facts`. Throws only std::bad_alloc.
extern "C" [[gnu::visibility("default")]] void datavet_decode_image(const DecodeJob& job, Facts& facts);

}  // namespace datavet::image
