#pragma once

#include "doctor/snapshot.hpp"
#include "model/summary.hpp"
#include "settings/settings.hpp"

namespace datavet::doctor {

struct Diagnosis {
  Findings findings;  ///< From the lowest step up, with the profile's severities.
  Section section;
};

Diagnosis diagnose(const Snapshot& machine, const DoctorSettings& settings, const Profile& profile);

/// The outcome of a run that looks at the machine and at no dataset.
Summary summarise(const Diagnosis& diagnosis, const Settings& settings, const Profile& profile);

}  // namespace datavet::doctor
