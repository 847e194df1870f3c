#include "output/verdict_files.hpp"

#include "output/records.hpp"
#include "util/path.hpp"

namespace datavet {

VerdictFiles::VerdictFiles(const std::string& folder, const Profile& profile)
    : profile_(profile),
      findings_(File::create(join_path(folder, "findings.jsonl"))),
      quarantine_(File::create(join_path(folder, "quarantine.jsonl"))) {}

void VerdictFiles::add(const Sample& sample, const Verdict& verdict) {
  if (verdict.quarantined) quarantine_.write(quarantine_line(sample, verdict));
}

void VerdictFiles::add_reported(const Finding& finding, const Sample* /*sample*/) {
  findings_.write(finding_line(finding, profile_));
}

void VerdictFiles::finish() {
  findings_.close();
  quarantine_.close();
}

}  // namespace datavet
