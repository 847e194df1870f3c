#pragma once

#include "doctor/snapshot.hpp"
#include "model/finding.hpp"
#include "settings/settings.hpp"

// The steps that the doctor climbs. Each reports its findings, and returns a few words on what it saw.
namespace datavet::doctor {

struct Patient {
  const Snapshot& machine;
  const DoctorSettings& settings;
};

std::string examine_driver(const Patient& patient, Findings& findings);
std::string examine_visibility(const Patient& patient, Findings& findings);
std::string examine_memory(const Patient& patient, Findings& findings);
std::string examine_frameworks(const Patient& patient, Findings& findings);
std::string examine_work(const Patient& patient, Findings& findings);
std::string examine_limits(const Patient& patient, Findings& findings);

/// For each of CUDA's devices, nvidia-smi's number for its card, or `unknown`.
std::vector<std::int64_t> card_numbers(const Snapshot& machine);

}  // namespace datavet::doctor
