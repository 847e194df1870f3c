#pragma once

#include "doctor/snapshot.hpp"

namespace datavet::doctor {

enum class Role : std::uint8_t {
  job,
  orphan,   ///< A worker whose job has died.
  service,  ///< A display server, or one of NVIDIA's daemons.
};

Role role_of(const Holder& holder, const Snapshot& machine);

/// "pid 4012 of ana, 3 h old: python train.py".
std::string describe(const Holder& holder);

}  // namespace datavet::doctor
