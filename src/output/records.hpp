#pragma once

#include <string>

#include "model/duplicates.hpp"
#include "model/sample.hpp"
#include "model/summary.hpp"

// The JSON that scripts depend on.
namespace datavet {

inline constexpr int summary_format_version = 1;

/// What is wrong, and then what would have happened in training.
std::string message_of(const Finding& finding, const Profile& profile);
std::string hint_of(const Finding& finding);
/// "metadata.jsonl:9".
std::string place_of(const Finding& finding);

/// A line of findings.jsonl.
std::string finding_line(const Finding& finding, const Profile& profile);
/// A line of duplicates.jsonl.
std::string group_line(const DuplicateGroup& group);
/// A line of quarantine.jsonl.
std::string quarantine_line(const Sample& sample, const Verdict& verdict);
/// A line of skip.jsonl, for the sample at that position in its split.
std::string skip_line(const Sample& sample, std::uint64_t position);
std::string summary_json(const Summary& summary);

}  // namespace datavet
