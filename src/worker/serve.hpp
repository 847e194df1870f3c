#pragma once

#include "image/probe.hpp"
#include "image/rewrite.hpp"
#include "worker/channel.hpp"

namespace datavet::worker {

/// A helper's end of the channel. From here on, the process ends as soon as datavet does, even in the middle of a
/// call that hangs, and a crash leaves no core file.
Channel attach();

struct ImageCode {
  decltype(&image::probe) probe = nullptr;
  decltype(&image::rewrite) rewrite = nullptr;
  void (*load_all)() = nullptr;  ///< Loads whatever the others would load later.
};

/// The whole life of an image worker. Returns the exit status.
int serve(const ImageCode& code);

}  // namespace datavet::worker
