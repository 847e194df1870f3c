#pragma once

#include <map>

#include "base/file.hpp"
#include "model/sink.hpp"

namespace datavet {

/// Writes findings.jsonl, quarantine.jsonl and skip.jsonl.
class VerdictFiles : public Sink {
 public:
  VerdictFiles(const std::string& folder, const Profile& profile);

  void add(const Sample& sample, const Verdict& verdict) override;
  void add_reported(const Finding& finding, const Sample* sample) override;
  void finish() override;

 private:
  const Profile& profile_;
  BufferedFile findings_;
  BufferedFile quarantine_;
  BufferedFile skip_;
  std::map<std::string, std::uint64_t> samples_in_split_;
};

}  // namespace datavet
