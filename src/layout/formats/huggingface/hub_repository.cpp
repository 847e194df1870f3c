#include "layout/formats/huggingface/hub_repository.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/fail.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "base/text_file.hpp"
#include "layout/formats/huggingface/hub_files.hpp"
#include "layout/listing/dataset_path.hpp"
#include "model/splits.hpp"

namespace datavet::hub {
namespace {

using Paths = std::vector<std::string>;

const Rule unloaded_table{{
    .id = "unloaded-table",
    .topic = Topic::hugging_face,
    .severity = Severity::warning,
    .finds = "A Parquet or Arrow file that belongs to no split, going by the card, state.json or the names of the "
             "other files.",
    .effect = "Hugging Face silently leaves its rows out, and datavet has not checked them.",
    .cure = "Name the file like the others or list it in the card. To check it alone, give its path to datavet.",
}};

const Rule shard_loaded_twice{{
    .id = "shard-loaded-twice",
    .topic = Topic::hugging_face,
    .severity = Severity::error,
    .finds = "A Parquet or Arrow file that matches the patterns of two splits of one configuration, or two patterns of "
             "one split.",
    .effect = "Hugging Face silently loads its rows twice. In two splits, they inflate the test scores.",
    .cure = "Rename the file or its folder, or give each split its own files under data_files in README.md.",
}};

const Rule table_extension{{
    .id = "table-extension",
    .topic = Topic::hugging_face,
    .severity = Severity::error,
    .finds = "A split in the folder data whose files end in .parq, .pq or .feather, and that no card lists.",
    .effect = "Hugging Face knows its data files by their extension, finds none, and crashes.",
    .cure = "Rename the files so that they end in .parquet, or in .arrow for Feather.",
}};

const Rule partial_snapshot{{
    .id = "partial-snapshot",
    .topic = Topic::hugging_face,
    .severity = Severity::warning,
    .finds = "A snapshot in the hub's cache that holds no file of one of the card's configurations.",
    .effect = "The configuration has not been checked, and does not load offline.",
    .cure = "Download the configuration if you train on it.",
}};

const Rule bad_split_name{{
    .id = "bad-split-name",
    .topic = Topic::hugging_face,
    .severity = Severity::error,
    .finds = "A file such as data/my-test-00000-of-00001.parquet, whose name gives a split that is called 'all' or has "
             "other characters than letters, digits, '_' and '.'.",
    .effect = "Hugging Face crashes, and loads none of the other splits either.",
    .cure = "Rename the split's files, as in my_test-00000-of-00001.parquet.",
}};

/// The tables under `folder`, starting at it.
std::vector<std::string_view> tables_in(std::string_view folder, const Paths& tables) {
  std::vector<std::string_view> inside;
  for (const std::string& table : tables) {
    if (const auto path = path_within(folder, table)) inside.push_back(*path);
  }
  return inside;
}

/// The files of any kind that a pattern in `folder` finds.
Paths search(const FileTree& tree, const std::string& folder, const std::string& written) {
  const std::string pattern = normalise_path(written);
  if (!has_wildcards(pattern)) {
    const std::string path = normalise_path(join_path(folder, pattern));
    return tree.file(path) != nullptr ? Paths{path} : Paths{};
  }
  Paths found;
  const std::string start = (folder.empty() ? "" : folder + "/") + pattern.substr(0, pattern.find_first_of("*?["));
  for (const FileTree::Entry& entry : tree.files_starting_with(start)) {
    if (finds(pattern, path_within(folder, entry.path).value_or(""))) found.emplace_back(entry.path);
  }
  return found;
}

/// Builds the splits of a repository that `load_dataset` loads.
class Search {
 public:
  Search(const FileTree& tree, const std::string& folder, const Paths& tables, Findings& findings)
      : tree_(tree), folder_(folder), tables_(tables), findings_(findings), card_(read_card(tree, folder, findings)) {}

  std::vector<Split> splits() && {
    for (const Config& config : card_.configs) add_declared(config);
    if (card_.configs.empty() && !add_subfolders()) {
      // A repository's data folder may be given in its place.
      add_guessed("default", folder_, name_of(tree_.root()) == "data");
    }
    return std::move(splits_);
  }

 private:
  [[nodiscard]] bool is_table(const std::string& path) const { return std::ranges::binary_search(tables_, path); }

  void add_guessed(const std::string& config, const std::string& folder, bool may_be_export) {
    const auto inside = tables_in(folder, tables_);
    SplitPatterns guessed = may_be_export ? splits_of_export(inside) : SplitPatterns{};
    const bool is_export = !guessed.empty();
    if (!is_export) guessed = guess_splits(inside);
    for (const auto& [name, patterns] : guessed) {
      Split split{.config = config, .name = name};
      for (const std::string_view path : inside) {
        for (const std::string& pattern : patterns) {
          if (finds(pattern, path)) split.paths.push_back(join_path(folder, path));
        }
      }
      if (split.paths.empty()) continue;
      if (!is_export && !is_valid_split(name))
        report(findings_, bad_split_name, "{} cannot be the name of a split", quote(name)).at(split.paths.front());
      keep_usual_format(split.paths);
      check_extension(folder, split.paths.front());
      Paths distinct = split.paths;
      distinct.erase(std::ranges::unique(distinct).begin(), distinct.end());
      split.is_whole = check_numbering(tree_, distinct, findings_);
      splits_.push_back(std::move(split));
    }
  }

  /// Only the folder `data` shows that such a file is meant for load_dataset, and not for pandas.
  void check_extension(const std::string& folder, const std::string& path) {
    if (is_one_of(extension_of(path), {"parquet", "arrow"}) || !path_within(join_path(folder, "data"), path)) return;
    report(findings_, table_extension, "the file {} has an extension that Hugging Face does not look for",
           quote(name_of(path)))
        .at(path);
  }

  /// The loader takes the format that most files have, and Parquet in a draw.
  static void keep_usual_format(Paths& paths) {
    const auto count = [&](std::string_view extension) {
      return std::ranges::count(paths, extension, [](const std::string& path) { return extension_of(path); });
    };
    if (count("parquet") + count("arrow") == 0) return;
    const std::string_view usual = count("parquet") >= count("arrow") ? "parquet" : "arrow";
    std::erase_if(paths, [&](const std::string& path) { return extension_of(path) != usual; });
  }

  /// Without a card, folders that each hold named splits are configurations, which people load with `data_dir`.
  bool add_subfolders() {
    std::set<std::string> names;
    for (const std::string_view path : tables_in(folder_, tables_)) {
      const std::string_view name = path.substr(0, path.find('/'));
      if (name == path || name == "data" || contains(name, "=") || !splits_in_name(name).empty()) return false;
      names.emplace(name);
    }
    const auto has_splits = [&](const std::string& name) {
      const auto inside = tables_in(join_path(folder_, name), tables_);
      return !splits_of_export(inside).empty() || guess_splits(inside).front().second.front() != "**";
    };
    // Counts for the whole repository show that its folders are loaded together.
    const bool is_one = card_.infos.size() == 1 && card_.infos.front().config == "default";
    if (names.empty() || is_one || !std::ranges::all_of(names, has_splits)) return false;
    for (const std::string& name : names) add_guessed(name, join_path(folder_, name), true);
    return true;
  }

  void add_declared(const Config& config) {
    const std::string folder = normalise_path(join_path(folder_, config.data_dir));
    const SplitPatterns anything = {{"train", {"**"}}};
    if (!finds_any(folder, config.data_files.empty() ? anything : config.data_files)) {
      // The hub's cache holds only the configurations that were asked for.
      if (name_of(parent_of(normalise_path(tree_.absolute(folder_)))) == "snapshots") {
        report(findings_, partial_snapshot, "the snapshot has no file of the configuration {}", quote(config.name))
            .at(card_.configs_path);
        return;
      }
      if (config.data_files.empty()) return report_missing(findings_, card_.configs_path, join_path(folder, "*"));
    }
    if (config.data_files.empty()) return add_guessed(config.name, folder, false);
    // To learn the format, the loader first searches for the first configuration's files without its data_dir.
    const auto is_found_at_top = [&](const auto& split) { return finds_any(folder_, {split}); };
    if (&config == &card_.configs.front() && folder != folder_ &&
        !std::ranges::all_of(config.data_files, is_found_at_top)) {
      report_unreadable(findings_, card_.configs_path,
                        "in the first configuration, data_files must hold whole paths, without a data_dir");
    }
    for (const auto& [name, patterns] : config.data_files)
      splits_.push_back(declared_split({.config = config.name, .name = name}, folder, patterns));
  }

  [[nodiscard]] bool finds_any(const std::string& folder, const SplitPatterns& splits) const {
    return std::ranges::any_of(splits, [&](const auto& split) {
      return std::ranges::any_of(split.second, [&](const auto& one) { return !search(tree_, folder, one).empty(); });
    });
  }

  Split declared_split(Split split, const std::string& folder, const Paths& patterns) {
    std::set<std::string> by_wildcard;
    for (const std::string& pattern : patterns) {
      const Paths found = search(tree_, folder, pattern);
      const bool is_remote = contains(pattern, "://");
      if (found.empty() && !is_remote) report_missing(findings_, card_.configs_path, join_path(folder, pattern));
      if (found.empty()) split.is_whole = false;
      for (const std::string& path : found) {
        if (!is_table(path)) continue;
        split.paths.push_back(path);
        if (has_wildcards(pattern)) by_wildcard.insert(path);
      }
    }
    if (split.paths.empty() || !check_numbering(tree_, {by_wildcard.begin(), by_wildcard.end()}, findings_))
      split.is_whole = false;
    return split;
  }

  const FileTree& tree_;
  const std::string& folder_;
  const Paths& tables_;
  Findings& findings_;
  Card card_;
  std::vector<Split> splits_;
};

/// Reports the first file of each split that its configuration has loaded before.
void check_loaded_once(std::vector<Split>& splits, Findings& findings) {
  std::map<std::pair<std::string_view, std::string_view>, std::string_view> split_of;
  for (Split& split : splits) {
    bool is_reported = false;
    for (const std::string& path : split.paths) {
      const auto [earlier, is_new] = split_of.insert({{split.config, path}, split.name});
      if (is_new || std::exchange(is_reported, true)) continue;
      if (earlier->second == split.name) {
        report(findings, shard_loaded_twice, "the file is in the split {} twice", quote(split.name)).at(path);
      } else {
        report(findings, shard_loaded_twice, "the file is in both {} and {}", quote(earlier->second), quote(split.name))
            .at(path);
      }
      split.is_whole = false;
    }
  }
}

/// Configurations that share files would each report the same gap.
void add_distinct(Findings found, Findings& findings) {
  std::set<std::pair<std::string, std::string>> seen;
  for (Finding& finding : found) {
    if (seen.emplace(finding.source, finding.what).second) findings.push_back(std::move(finding));
  }
}

void report_left_out(const Repository& repository, Findings& findings) {
  for (const std::string& path : repository.left_out) {
    const bool is_cache = name_of(path).starts_with("cache-") && path.ends_with(".arrow");
    if (is_cache || !path_within(repository.folder, path)) continue;
    report(findings, unloaded_table, "the file {} is in no split", quote(name_of(path))).at(path);
  }
}

}  // namespace

Repository find_repository(const FileTree& tree, const std::vector<std::string>& tables, Findings& findings) {
  Repository repository{.folder = snapshot_folder(tree)};
  Paths inside;
  std::ranges::copy_if(tables, std::back_inserter(inside),
                       [&](const std::string& path) { return path_within(repository.folder, path).has_value(); });
  std::ranges::sort(inside);

  Findings found;
  repository.is_saved_to_disk = is_saved_to_disk(tree, repository.folder, inside);
  repository.splits = repository.is_saved_to_disk ? saved_splits(tree, repository.folder, inside, found)
                                                  : Search(tree, repository.folder, inside, found).splits();
  check_loaded_once(repository.splits, found);
  add_distinct(std::move(found), findings);

  std::map<std::string_view, const Split*> owners;
  for (const Split& split : repository.splits) {
    for (const std::string& path : split.paths) owners.emplace(path, &split);
  }
  for (const std::string& path : std::set<std::string>(tables.begin(), tables.end())) {
    if (const auto owner = owners.find(path); owner != owners.end()) {
      repository.shards.push_back({path, owner->second->config, owner->second->name});
    } else {
      repository.left_out.push_back(path);
    }
  }
  report_left_out(repository, findings);
  return repository;
}

}  // namespace datavet::hub
