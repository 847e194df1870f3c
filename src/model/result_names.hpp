#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace datavet {

/// Lists the files that datavet wrote in a folder of results, so that it never replaces any other.
inline constexpr std::string_view ledger_name = ".datavet-files";
inline constexpr std::string_view staging_name = ".datavet-staging";

inline constexpr auto result_names = std::to_array<std::string_view>(
    {"quarantine.txt", "damaged.txt", "quarantine.jsonl", "findings.jsonl", "duplicates.jsonl", "changes.jsonl",
     "skip.jsonl", "samples.jsonl", "diff.jsonl", "report.html", "shard.bin", "shard.json", "summary.json"});

inline bool is_result_name(std::string_view name) {
  return name == "clean" || name == "scores.jsonl" || name == "embeddings.bin" || name == ledger_name ||
         name == staging_name || std::ranges::count(result_names, name) > 0;
}

}  // namespace datavet
