#pragma once

#include <functional>
#include <span>

#include "smoke/trace/protocol.hpp"

namespace datavet::smoke {

using Trainer = std::function<Outcome(std::span<const Item> batch, bool detect_anomalies)>;

/// Chooses the device, builds the network and tries it on a healthy batch. Says in `ready` how that went.
Trainer make_trainer(const Setup& setup, Ready& ready);

}  // namespace datavet::smoke
