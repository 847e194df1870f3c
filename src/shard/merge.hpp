#pragma once

#include "shard/result.hpp"

namespace datavet::shard {

/// The results in these folders, or in their shard-I folders, in the order of their indices. Throws an Error unless
/// they are all the shards of one check, each once.
std::vector<Reader> open_results(const std::vector<std::string>& folders, bool may_have_moved);

/// Makes the check take its samples from the results. Throws an Error if it has other data or settings than they had.
void take_samples_from(std::vector<Reader>& results, const std::string& path, Check& check);

}  // namespace datavet::shard
