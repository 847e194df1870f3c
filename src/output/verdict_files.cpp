#include "output/verdict_files.hpp"

#include "base/path.hpp"

#include "output/records.hpp"

namespace datavet {

VerdictFiles::VerdictFiles(const std::string& folder, const Profile& profile)
    : profile_(profile),
      findings_(File::create(join_path(folder, "findings.jsonl"))),
      quarantine_(File::create(join_path(folder, "quarantine.jsonl"))),
      skip_(File::create(join_path(folder, "skip.jsonl"))) {}

void VerdictFiles::add(const Sample& sample, const Verdict& verdict) {
  if (verdict.quarantined) quarantine_.write(quarantine_line(sample, verdict));
  std::uint64_t& position = samples_in_split_[sample.split];
  if (verdict.has_error()) skip_.write(skip_line(sample, position));

  ++position;
}

void VerdictFiles::add_reported(const Finding& finding, const Sample* /*sample*/) {
  findings_.write(finding_line(finding, profile_));
}

void VerdictFiles::finish() {
  findings_.close();
  quarantine_.close();
  skip_.close();
}

}  // namespace datavet
