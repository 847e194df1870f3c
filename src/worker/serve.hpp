#pragma once

#include <span>

#include "image/facts.hpp"
#include "worker/channel.hpp"

namespace datavet::worker {

/// A helper's end of the channel. From here on, the process ends as soon as datavet does, even in the middle of a
/// call that hangs, and a crash leaves no core file.
Channel attach();

using Probe = image::Facts (*)(std::span<const std::uint8_t>, image::Request);

/// The whole life of an image worker. `load_all` loads whatever `probe` would load later. Returns the exit status.
int serve(Probe probe, void (*load_all)());

}  // namespace datavet::worker
