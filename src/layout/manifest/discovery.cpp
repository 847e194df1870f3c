#include "layout/manifest/discovery.hpp"

#include "layout/manifest/column_names.hpp"
#include "model/splits.hpp"
#include "util/fail.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet {
namespace {

constexpr std::size_t sampled_rows = 1000;

bool is_table(std::string_view path) { return is_one_of(extension_of(path), {"csv", "tsv"}); }
bool is_json_lines(std::string_view path) { return is_one_of(extension_of(path), {"jsonl", "ndjson"}); }

void add(Manifests& found, std::string_view path, const Settings& settings, std::size_t rows) {
  const bool named = is_one_of(settings.layout, {"csv", "jsonl"});
  const bool csv = named && !is_table(path) && !is_json_lines(path) ? settings.layout == "csv" : is_table(path);
  found.files.push_back(csv ? open_csv(*found.tree, path, settings.encoding, settings.path_columns)
                            : open_jsonl(*found.tree, path, settings.encoding));
  found.samples.push_back(sample_manifest(*found.files.back(), rows));
}

void drop_last(Manifests& found) {
  found.files.pop_back();
  found.samples.pop_back();
}

/// Ids often start again in each split, so that the rows of train.csv fit test/ as well as train/.
void prefer_own_split(const FileTree& tree, const std::vector<std::string>& paths, Manifest& manifest) {
  PathFrame& frame = manifest.frame;
  const std::string taken = split_by_folder(join_path(frame.base, "x"));
  if (manifest.split.empty() || taken.empty() || taken == manifest.split) return;
  std::map<std::string_view, std::size_t> votes;
  for (const std::string& path : paths) {
    const std::string tail = "/" + normalise_path(replace_all(path, "\\", "/")) + frame.suffix;
    for (const std::string_view file : tree.with_stem(name_of(without_extension(tail)), 64)) {
      if (file.ends_with(tail) && split_by_folder(file) == manifest.split)
        ++votes[file.substr(0, file.size() - tail.size())];
    }
  }
  const auto best = std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; });
  if (best != votes.end() && 2 * best->second > paths.size()) frame.base = best->first;
}

/// Works out where the last manifest's paths start. Returns whether any of them leads to a file.
bool settle_frame(Manifests& found, const Settings& settings) {
  Manifest& manifest = *found.files.back();
  const ColumnSample* column = find_path_column(found.samples.back(), settings);
  if (column == nullptr) return false;
  // Hugging Face always starts at the manifest.
  if (manifest.is_metadata && is_file_name_key(column->key())) return true;
  const auto frame = find_frame(*found.tree, manifest.frame.base, column->texts);
  if (!frame) return false;
  manifest.frame = *frame;
  prefer_own_split(*found.tree, column->texts, manifest);
  return true;
}

void require_path_column(const Manifests& found, const Settings& settings) {
  const ManifestSample& sample = found.samples.front();
  if (sample.columns.empty() || !settings.path_columns.empty() || find_path_column(sample, settings) != nullptr) return;
  std::vector<std::string> names;
  names.reserve(sample.columns.size());
  for (const ColumnSample& column : sample.columns) names.push_back(quote(column.name));
  fail("no column of {} holds image paths; it has {}. Name the column with --path-column",
       display_path(found.files.front()->absolute), listed(names, 12));
}

/// Whether the last file is a .json document, which has no rows.
bool is_one_object(const Manifests& found) {
  const Manifest& manifest = *found.files.back();
  return extension_of(manifest.path) == "json" && !manifest.is_array_file && found.samples.back().rows <= 1;
}

Manifests open_one_file(Location& location) {
  const Settings& settings = location.settings;
  const bool is_json = extension_of(location.path) == "json";
  if (!is_table(location.path) && !is_json_lines(location.path) && !is_json && settings.layout.empty()) return {};
  Manifests found{location.tree(location.folder)};
  add(found, name_of(location.path), settings, sampled_rows);
  const ColumnSample* column = find_path_column(found.samples.front(), settings);
  if (column == nullptr && is_json) return {};
  require_path_column(found, settings);
  if (is_one_object(found) && column != nullptr && (column->key() != column->name || column->values > 1)) {
    fail("{} is one JSON object, not a list of rows. From pandas, save it with orient=\"records\"",
         display_path(location.path));
  }

  const bool starts_here = column == nullptr || (found.files.front()->is_metadata && is_file_name_key(column->key()));
  const std::string root = starts_here ? location.folder : find_root(location.folder, column->texts);
  if (root != location.folder) {
    found = {location.tree(root)};
    add(found, *path_within(root, location.path), settings, sampled_rows);
  }
  settle_frame(found, settings);
  return found;
}

/// What datavet itself, or a competition, leaves beside a dataset.
bool is_side_file(std::string_view name) {
  return is_one_of(name, {"quarantine.jsonl", "findings.jsonl", "duplicates.jsonl", "_classes.csv"}) ||
         contains(name, "submission") || contains(name, ".clean.");
}

Manifests find_in_folder(Location& location, bool (*is_candidate)(std::string_view)) {
  constexpr std::size_t most_candidates = 200;
  const Settings& settings = location.settings;
  Manifests found{location.tree(location.folder)};
  std::size_t candidates = 0;
  for (const FileTree::Entry& entry : found.tree->files()) {
    const std::string_view path = entry.path;
    if (!is_candidate(path)) continue;
    if (is_hidden(path) || is_side_file(name_of(path)) || std::ranges::count(path, '/') > 2) continue;
    if (!settings.layout.empty() && is_table(path) != (settings.layout == "csv")) continue;
    if (found.files.empty() && ++candidates > most_candidates) break;
    add(found, path, settings, sampled_rows);
    if (is_one_object(found) || !settle_frame(found, settings)) {
      drop_last(found);
      continue;
    }
    // A list of files and nothing else, such as one of credits, does not say what the dataset is.
    const Schema schema = find_schema({found.samples.back()}, Settings{}, *found.tree, *found.files.back());
    const bool has_targets =
        !schema.labels.empty() || !schema.texts.empty() || !schema.box.empty() || schema.paths.size() > 1;
    const bool asked_for = !settings.layout.empty() || !settings.path_columns.empty() ||
                           !settings.label_columns.empty() || !settings.text_columns.empty();
    if (!has_targets && !asked_for && found.files.back()->split.empty()) drop_last(found);
  }
  return found;
}

}  // namespace

Manifests find_metadata(Location& location) {
  if (location.is_file) return {};
  Manifests found{location.tree(location.folder)};
  std::vector<std::string_view> exact;
  std::vector<std::string_view> near;
  for (const FileTree::Entry& entry : found.tree->files()) {
    const std::string_view name = name_of(entry.path);
    if (name.size() > 16 || !to_lower(name).starts_with("metadata.") || is_hidden(entry.path)) continue;
    if (name == "metadata.parquet") {
      fail("datavet cannot read {} yet: Parquet files are not supported. Save it as metadata.jsonl",
           display_path(found.tree->absolute(entry.path)));
    }
    if (!location.settings.layout.empty() && is_table(name) != (location.settings.layout == "csv")) continue;
    if (is_one_of(name, {"metadata.jsonl", "metadata.csv"})) {
      exact.push_back(entry.path);
    } else if (is_table(name) || is_json_lines(name) || extension_of(name) == "json") {
      near.push_back(entry.path);
    }
  }
  const std::size_t rows = std::clamp<std::size_t>(5 * sampled_rows / (exact.size() + 1), 20, sampled_rows);
  for (const std::string_view path : exact) {
    add(found, path, location.settings, rows);
    settle_frame(found, location.settings);
  }
  if (!exact.empty()) require_path_column(found, location.settings);
  for (std::size_t i = 0; exact.empty() && i < near.size(); ++i) {
    add(found, near[i], location.settings, rows);
    // A metadata.json that is one object describes the dataset, and has no rows.
    const bool has_rows = found.samples.back().rows > 1 || extension_of(near[i]) != "json";
    if (!has_rows || !settle_frame(found, location.settings)) drop_last(found);
  }
  return found;
}

Manifests find_other_manifests(Location& location) {
  if (location.is_file) return open_one_file(location);
  Manifests found =
      find_in_folder(location, [](std::string_view path) { return is_table(path) || is_json_lines(path); });
  if (!found.files.empty()) return found;
  // Most .json files are something else, so they are tried last: ControlNet's prompt.json, or LLaVA's array.
  return find_in_folder(location, [](std::string_view path) { return extension_of(path) == "json"; });
}

}  // namespace datavet
