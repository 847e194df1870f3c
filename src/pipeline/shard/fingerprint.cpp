#include "pipeline/shard/fingerprint.hpp"

#include <array>
#include <map>

#include "base/file_identity.hpp"
#include "base/hash.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "base/wire.hpp"
#include "pipeline/parallel.hpp"
#include "source/any_path.hpp"

namespace datavet::shard {
namespace {

std::uint64_t hash_of_start(const FileTree& tree, std::string_view path, std::uint64_t most_bytes) {
  // An unreadable file is reported later, by the shard that checks it.
  if (!tree.source().is_file(tree.absolute(path)) || !tree.source().may_read(tree.absolute(path))) return 0;
  const auto file = tree.open(path);
  std::uint64_t hash = file->size();
  for_each_block(
      *file, [&](std::string_view block) { hash = hash64(block, hash); }, most_bytes);
  return hash;
}

bool may_be_manifest(std::string_view path) {
  const std::string extension = extension_of(path);
  return is_one_of(extension, {"jsonl", "ndjson", "json", "csv", "tsv", "yaml", "yml", "names"}) ||
         (is_one_of(extension, {"txt", "md"}) && is_about_dataset(path));
}

/// The profile has been loaded already, so its size is within the limit.
std::string bytes_of_profile(const std::string& path) {
  const auto file = open_anywhere(path);
  return file->bytes_at(0, file->size());
}

}  // namespace

Digest fingerprint_of_data(const FileTree& tree, const std::string& path, unsigned jobs) {
  constexpr std::size_t most_files = 4096;
  std::uint64_t names = hash64(relative_path(tree.root(), absolute_path(path)));
  std::vector<std::string_view> manifests;
  std::vector<std::string_view> others;
  for (const FileTree::Entry& file : tree.files()) {
    // Hidden files, such as those of git, come and go.
    if (is_hidden(file.path)) continue;
    names = hash64(file.path, names);
    auto& list = may_be_manifest(file.path) ? manifests : others;
    list.push_back(file.path);
  }
  // Where each image has a .json of its own, the manifests are those nearest the root.
  std::ranges::stable_sort(manifests, {}, [](std::string_view name) { return std::ranges::count(name, '/'); });
  manifests.resize(std::min(manifests.size(), most_files));
  const std::size_t sampled = std::min(others.size(), most_files);
  std::vector<std::uint64_t> hashes(manifests.size() + sampled);
  for_each_in_parallel(hashes.size(), 4 * jobs, [&](std::size_t i) {
    hashes[i] = i < sampled ? hash_of_start(tree, others[i * others.size() / sampled], 4096)
                            : hash_of_start(tree, manifests[i - sampled], UINT64_MAX);
  });
  hashes.push_back(names);
  return digest_of(wire::encode(hashes));
}

Digest fingerprint_of_settings(const Settings& s) {
  std::map<std::string, Severity> severities;
  for (const auto& [rule, severity] : s.severities) severities[std::string(rule->id)] = severity;
  std::string bytes;
  const auto add = [&](const auto&... values) { (wire::put(bytes, values), ...); };
  add(s.layout, s.encoding, s.path_columns, s.label_columns, s.text_columns, s.box_format, s.num_classes.value_or(0),
      s.classes, s.ignore_index_declared, s.ignore_index.has_value(), s.ignore_index.value_or(0), s.task, s.precision,
      is_absolute(s.rules) ? bytes_of_profile(s.rules) : s.rules, s.limits.min_side, s.limits.max_side,
      s.limits.min_aspect, s.limits.max_aspect, s.fast, s.fast && s.fail_on == Severity::warning);
  for (const auto& [id, severity] : severities) add(id, severity);
  // Add these only if they are given, so that the shards of version 1 keep their fingerprint.
  if (s.limits.max_pixels > 0) add(s.limits.max_pixels);
  if (!s.images.empty()) add(std::string(name_of(s.images)));
  if (!s.colours.empty()) add(s.colours.colours, s.colours.names);
  if (!s.colours.is_in_order()) add(s.colours.indices);
  if (s.max_tokens > 0) add(s.max_tokens);
  if (!s.masks.empty() || !s.targets.empty() || !s.excluded.empty()) add(s.masks, s.targets, s.excluded);
  if (!s.split_column.empty() || !s.group_by.empty()) add(s.split_column, s.group_by);
  return digest_of(bytes);
}

Stamp stamp_of(const FileTree& tree, std::string_view path, Moment unchanged_since) {
  // Two changes within a tick of the file system's clock get the same time.
  constexpr std::chrono::seconds longest_tick(2);
  const FileIdentity identity = tree.stat(path).identity;
  // The change time is 0 for a missing file, and in a source that has no such times.
  const std::chrono::nanoseconds changed(identity.changed);
  if (identity.changed == 0 || changed > unchanged_since.time_since_epoch() - longest_tick) return no_stamp;
  // The device is left out, since each machine has its own number for a network file system.
  return hash64(wire::encode(std::array{identity.inode, identity.size}) +
                wire::encode(std::array{identity.modified, identity.changed}));
}

Stamp stamp_of_archives(const Layout& layout, Moment unchanged_since) {
  if (!layout.dataset.has_containers) return no_stamp;
  Stamp all = no_stamp;
  for (const std::string& archive : layout.dataset.index_files) {
    const Stamp stamp = stamp_of(*layout.tree, archive, unchanged_since);
    if (stamp == no_stamp) return no_stamp;
    all = hash64(archive + wire::encode(stamp), all);
  }
  return all;
}

}  // namespace datavet::shard
