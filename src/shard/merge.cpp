#include "shard/merge.hpp"

#include <filesystem>
#include <queue>

#include "shard/fingerprint.hpp"
#include "util/fail.hpp"
#include "util/interrupt.hpp"
#include "util/path.hpp"
#include "util/text.hpp"
#include "util/wire.hpp"

namespace datavet::shard {
namespace {

bool holds_result(const std::string& folder) { return is_file(join_path(folder, "shard.json")); }

void add_results(const std::string& folder, std::vector<Reader>& results) {
  if (!is_folder(folder)) fail("there is no folder {}, so that shard is missing", quote(folder));
  const std::size_t before = results.size();
  if (holds_result(folder)) {
    results.emplace_back(folder);
    return;
  }
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (name_of(entry.path().native()).starts_with("shard-") && holds_result(entry.path()))
      results.emplace_back(entry.path());
  }
  if (results.size() == before) fail("{} holds no finished result of `check --shard`", display_path(folder));
}

void require_alike(const Reader& first, const Reader& other, bool may_have_moved) {
  const auto refuse = [&](const std::string& difference) {
    fail("{} and {} are not shards of one check: {}", display_path(first.folder), display_path(other.folder),
         difference);
  };
  if (other.origin.count != first.origin.count)
    refuse(fmt::format("one is of {} shards, and the other of {}", first.origin.count, other.origin.count));
  if (other.origin.data != first.origin.data) refuse("they are from other data, or it changed between them");
  if (other.origin.settings != first.origin.settings) refuse("they were checked with other settings");
  if (other.origin.path != first.origin.path && !may_have_moved) {
    refuse(fmt::format("one checked {}, and the other {}. If that is the same data, give --dataset", first.origin.path,
                       other.origin.path));
  }
}

void require_each_once(const std::vector<Reader>& results) {
  const auto same = [](const Reader& a, const Reader& b) { return a.origin.index == b.origin.index; };
  if (const auto twice = std::ranges::adjacent_find(results, same); twice != results.end()) {
    fail("shard {} is repeated: it is in {} and in {}", twice->origin.index, display_path(twice->folder),
         display_path(twice[1].folder));
  }
  const std::uint64_t count = results.front().origin.count;
  std::vector<std::string> missing;
  for (std::uint64_t index = 0; index < count && missing.size() < 100'000; ++index) {
    if (!std::ranges::binary_search(results, index, {}, [](const Reader& result) { return result.origin.index; }))
      missing.push_back(std::to_string(index));
  }
  if (!missing.empty()) {
    fail("{} {} {} missing or unfinished; they count from 0 to {}", missing.size() == 1 ? "shard" : "the shards",
         listed(missing, 20), missing.size() == 1 ? "is" : "are", count - 1);
  }
}

/// Puts the samples into the order that one run would have given them.
void interleave(std::vector<Reader>& results, bool by_part, Spool& spool) {
  using Next = std::pair<std::uint64_t, std::size_t>;
  std::priority_queue<Next, std::vector<Next>, std::greater<>> waiting;
  const auto queue = [&](std::size_t shard) {
    if (const Sample* sample = results[shard].front()) waiting.emplace(by_part ? sample->part : sample->index, shard);
  };
  for (std::size_t shard = 0; shard < results.size(); ++shard) queue(shard);

  std::string samples;
  std::uint64_t batched = 0;
  for (std::uint64_t index = 0; !waiting.empty(); ++index) {
    const std::size_t shard = waiting.top().second;
    waiting.pop();
    Sample& sample = *results[shard].front();
    if (!by_part && sample.index != index) fail("the shards disagree about the samples: the data changed as they ran");
    sample.index = index;
    wire::put(samples, sample);
    ++batched;
    results[shard].pop();
    queue(shard);
    if (batched < 256 && samples.size() < (256 << 10) && !waiting.empty()) continue;
    throw_if_interrupted();
    spool.append(wire::encode(std::exchange(batched, 0)) + samples);
    samples.clear();
  }
  spool.finish_writing();
}

Timings join(std::vector<Reader>& results, Layout& layout, Spool& spool) {
  interleave(results, layout.is_shared_by_part, spool);
  Timings timings;
  Findings later;
  for (const Reader& result : results) {
    timings.by_identity += result.ending.by_identity;
    timings.by_content += result.ending.by_content;
    timings.probed += result.ending.probed;
    // Otherwise every shard has been through all the records, and found the same.
    if (layout.is_shared_by_part || result.origin.index == 0)
      later.insert(later.end(), result.ending.findings.begin(), result.ending.findings.end());
  }
  if (layout.is_shared_by_part) std::ranges::stable_sort(later, {}, &Finding::source);
  layout.findings.insert(layout.findings.end(), later.begin(), later.end());
  return timings;
}

}  // namespace

std::vector<Reader> open_results(const std::vector<std::string>& folders, bool may_have_moved) {
  std::vector<Reader> results;
  for (const std::string& folder : folders) add_results(folder, results);
  std::ranges::stable_sort(results, {}, [](const Reader& result) { return result.origin.index; });
  for (const Reader& result : results) require_alike(results.front(), result, may_have_moved);
  require_each_once(results);
  return results;
}

void take_samples_from(std::vector<Reader>& results, const std::string& path, Check& check) {
  const Origin& origin = results.front().origin;
  if (fingerprint_of_data(*check.layout->tree, path, check.settings.jobs) != origin.data)
    fail("the shards are from other data: {} has changed since they ran", display_path(check.layout->dataset.root));
  if (fingerprint_of_settings(check.settings) != origin.settings)
    fail(
        "the shards were checked with other settings: a flag of merge changes what is looked for, or a file of classes "
        "or rules has changed. Run the shards again with the settings that you want");
  check.observed_elsewhere = [&](Spool& spool) { return join(results, *check.layout, spool); };
}

}  // namespace datavet::shard
