#include "layout/listing/file_tree.hpp"

#include <tbb/parallel_for.h>
#include <tbb/parallel_sort.h>

#include <algorithm>
#include <map>

#include "base/fail.hpp"
#include "base/hash.hpp"
#include "base/interrupt.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "image/facts.hpp"
#include "layout/listing/backups.hpp"
#include "model/result_names.hpp"

namespace datavet {
namespace {

using Entry = FileTree::Entry;

struct Visit {
  Entry folder;
  std::vector<Source::FolderId> ancestors;
  int links = 0;  ///< How many links to folders the path goes through.
};

struct Listing {
  struct Item {
    std::size_t begin;
    std::size_t size;
    bool is_folder;
    bool is_link;
  };

  std::string paths;
  std::vector<Item> items;
  int error = 0;
};

/// Version control and caches keep many files that no loader reads, so their contents are not listed. The folder itself
/// is, because a loader may treat it as a class.
bool is_store(std::string_view name) { return is_one_of(name, {".git", ".dvc", ".hg", ".svn", ".cache", ".venv"}); }

/// A cache can have millions of links with image names, and following each one would double the work.
bool may_link_to_folder(std::string_view name) { return !has_image_name(name); }

Listing list_folder(const Source& source, const std::string& root, Visit& visit) {
  throw_if_interrupted();
  const std::string_view path = visit.folder.path;
  if (visit.folder.error != 0 || is_store(name_of(path))) return {.error = visit.folder.error};
  const std::string absolute = join_path(root, path);
  if (!path.empty() && is_backup_folder(source, absolute)) return {};
  if (const auto id = source.folder_id(absolute)) {
    if (std::ranges::count(visit.ancestors, *id) > 0) return {.error = FileTree::leads_back_up};
    visit.ancestors.push_back(*id);
  }

  Listing listing;
  bool has_results = false;
  const int error = source.list(absolute, may_link_to_folder, [&](const Source::Entry& entry) {
    has_results = has_results || entry.name == ledger_name;
    const std::size_t begin = listing.paths.size();
    listing.paths += join_path(path, entry.name);
    listing.items.push_back({begin, listing.paths.size() - begin, entry.is_folder, entry.is_link});
  });
  if (error != 0) return {.error = error};
  std::erase_if(listing.items, [&](const Listing::Item& item) {
    return has_results && is_result_name(name_of(std::string_view(listing.paths).substr(item.begin, item.size)));
  });
  // Entries will point into this string. Make it too long for the small-string buffer, which moves with its owner.
  listing.paths.resize(std::max(listing.paths.size(), sizeof(std::string)));
  listing.paths.shrink_to_fit();
  return listing;
}

/// How often each folder has been reached through a link within a linked folder.
using Aliases = std::map<Source::FolderId, std::size_t>;

/// Folders that link to each other can be reached along very many paths, of which only the first few are followed.
void limit_aliases(const Source& source, const std::string& root, std::vector<Visit>& level, Aliases& aliases) {
  const auto is_nested = [](const Visit& visit) { return visit.links > 1; };
  if (std::ranges::none_of(level, is_nested)) return;
  // Sort, so that the paths that are followed do not depend on the order in which the system lists files.
  std::ranges::sort(level, {}, [](const Visit& visit) { return visit.folder.path; });
  for (Visit& visit : level) {
    if (!is_nested(visit)) continue;
    const auto id = source.folder_id(join_path(root, visit.folder.path));
    if (!id || std::ranges::count(visit.ancestors, *id) > 0) continue;
    ++aliases[*id];
    if (aliases[*id] > FileTree::most_aliases) visit.folder.error = FileTree::too_many_aliases;
  }
}

const Entry* find_entry(std::span<const Entry> entries, std::string_view path) {
  const auto found = std::ranges::lower_bound(entries, path, {}, &Entry::path);
  return found != entries.end() && found->path == path ? &*found : nullptr;
}

std::string path_key(std::string_view path) {
  std::string key;
  for (const std::string_view name : split(path, '/')) key = join_path(key, trim(name));
  return fold(key);
}

std::string stem_key(std::string_view path) { return fold(trim(name_of(without_extension(path)))); }

}  // namespace

bool is_hidden(std::string_view path) {
  for (std::size_t slash = 0; slash != std::string_view::npos; path.remove_prefix(slash + 1)) {
    if (path.starts_with('.') || path.starts_with("__MACOSX")) return true;
    slash = path.find('/');
  }
  return false;
}

bool has_image_name(std::string_view path) {
  // No extension has a slash, so a dot in a folder's name matches none.
  return image::format_of_name(path) != image::Format::none;
}

bool is_about_dataset(std::string_view path) {
  const std::string name = to_lower(name_of(path));
  return is_one_of(name.substr(0, name.find('.')),
                   {"readme", "license", "licence", "classes", "class_names", "labels", "notes", "credits", "train",
                    "val", "valid", "test", "requirements"});
}

FileTree::FileTree(std::shared_ptr<const Source> source, std::string root, const Exclusion& is_excluded)
    : source_(std::move(source)), root_(std::move(root)), real_root_(source_->real_path(root_)) {
  Aliases aliases;
  for (std::vector<Visit> level(1); !level.empty();) {
    std::vector<Listing> listings(level.size());
    tbb::parallel_for(std::size_t{0}, level.size(),
                      [&](std::size_t i) { listings[i] = list_folder(*source_, root_, level[i]); });

    std::vector<Visit> below;
    for (std::size_t i = 0; i < level.size(); ++i) {
      const Entry& folder = level[i].folder;
      Listing listing = std::move(listings[i]);
      if (folder.path.empty() && listing.error != 0) fail("cannot list {}: {}", root_, describe_errno(listing.error));
      if (!folder.path.empty()) folders_.push_back({folder.path, folder.linked, listing.error});
      const std::string_view paths = names_.emplace_back(std::move(listing.paths));
      for (const Listing::Item& item : listing.items) {
        const Entry entry{paths.substr(item.begin, item.size), item.is_link || folder.linked};
        if (is_excluded && is_excluded(entry.path)) continue;
        if (item.is_folder) {
          below.push_back({entry, level[i].ancestors, level[i].links + (item.is_link ? 1 : 0)});
        } else {
          files_.push_back(entry);
        }
      }
    }
    limit_aliases(*source_, root_, below, aliases);
    level = std::move(below);
  }
  tbb::parallel_sort(files_.begin(), files_.end(), [](const Entry& a, const Entry& b) { return a.path < b.path; });
  std::ranges::sort(folders_, {}, &Entry::path);
}

std::string FileTree::relative(std::string_view absolute_path) const {
  return std::string(path_within(root(), absolute_path).value_or(absolute_path));
}

std::string FileTree::absolute(std::string_view path) const { return join_path(root_, path); }

std::string FileTree::link_target(const Entry& entry) const {
  if (!entry.linked) return {};
  const std::string target = source_->real_path(absolute(entry.path));
  return std::string(path_within(real_root_, target).value_or(""));
}

std::vector<std::string> FileTree::link_hops(std::string_view path) const {
  constexpr std::size_t most_hops = 40;
  std::vector<std::string> hops;
  const Entry* entry = file(path);
  if (entry == nullptr || !entry->linked) return hops;
  for (std::string at = absolute(path); hops.size() < most_hops;) {
    const std::string folder = source_->real_path(parent_of(at));
    hops.push_back(relative_path(real_root_, join_path(folder, name_of(at))));
    const auto target = source_->read_link(at);
    if (!target) break;
    at = join_path(folder, *target);
  }
  return hops;
}

std::string_view FileTree::first_link_to(std::string_view path) const {
  for (const Entry* above = folder(parent_of(path)); above != nullptr && above->linked; above = folder(parent_of(path)))
    path = above->path;
  return path;
}

std::span<const Entry> FileTree::files_starting_with(const std::string& prefix) const {
  return std::ranges::equal_range(files_, std::string_view(prefix), {},
                                  [&](const Entry& entry) { return entry.path.substr(0, prefix.size()); });
}

std::span<const Entry> FileTree::files_under(std::string_view folder) const {
  return folder.empty() ? files() : files_starting_with(std::string(folder) + "/");
}

const Entry* FileTree::file(std::string_view path) const { return find_entry(files_, path); }

const Entry* FileTree::folder(std::string_view path) const { return find_entry(folders_, path); }

std::vector<std::string_view> FileTree::look_up(Index& index, Key key_of, const std::string& key,
                                                std::size_t most) const {
  std::call_once(index.made, [&] {
    index.pairs.reserve(files_.size());
    for (const Entry& entry : files_) index.pairs.emplace_back(hash64(key_of(entry.path)), index.pairs.size());
    std::ranges::sort(index.pairs);
  });
  const std::uint64_t hash = hash64(key);
  std::vector<std::string_view> found;
  for (auto at = std::ranges::lower_bound(index.pairs, std::pair(hash, 0U));
       at != index.pairs.end() && at->first == hash && found.size() < most; ++at) {
    found.push_back(files_[at->second].path);
  }
  return found;
}

std::vector<std::string_view> FileTree::spelled_like(std::string_view path) const {
  return look_up(by_path_, path_key, path_key(path), 8);
}

std::vector<std::string_view> FileTree::with_stem(std::string_view stem, std::size_t most) const {
  return look_up(by_stem_, stem_key, fold(trim(stem)), most);
}

const FileTree::Entry* FileTree::entry_for(std::string_view path) const {
  if (const Entry* listed = file(path)) return listed;
  const std::lock_guard lock(unlisted_mutex_);
  auto& [text, entry] = unlisted_.emplace_back(path, Entry());
  entry.path = text;
  return &entry;
}

}  // namespace datavet
