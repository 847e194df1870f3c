#include "layout/locate.hpp"

#include <map>

#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet {
namespace {

const Rule path_spelling{{
    .id = "path-spelling",
    .topic = Topic::files,
    .severity = Severity::error,
    .finds = "A path that matches exactly one file on disk except for letter case, Unicode form, spaces around a name "
             "or %20 escapes, or an absolute path from another machine.",
    .effect = "On Linux, {loader} fails with 'No such file' when it reaches the sample.",
    .cure = "Write the path exactly as it is on disk, or use the corrected copy in clean/.",
}};

const Rule backslash_path{{
    .id = "backslash-path",
    .topic = Topic::files,
    .severity = Severity::error,
    .finds = "A path with Windows backslashes.",
    .effect = "Hugging Face converts the backslashes to slashes, but other loaders do not find the file on Linux.",
    .cure = "Use forward slashes, or use the corrected copy in clean/.",
}};

const Rule outside_root{{
    .id = "outside-root",
    .topic = Topic::files,
    .severity = Severity::warning,
    .finds = "A path that points outside the dataset's folder.",
    .effect =
        "Hugging Face refuses to load the dataset, and the file is left behind when the dataset's folder is copied.",
    .cure =
        "Move or link the file into the dataset, or check a parent folder that contains both the dataset and the file.",
}};

const Rule path_form{{
    .id = "path-form",
    .topic = Topic::hugging_face,
    .severity = Severity::off,
    .finds = "A path to a file inside the dataset that is absolute, or that leaves its manifest's folder through '..'.",
    .effect = "Hugging Face refuses to load the dataset.",
    .cure = "Write paths relative to the manifest, and keep the files in the manifest's folder or its subfolders.",
}};

constexpr std::size_t enough_rows = 100;

bool is_absolute_somewhere(std::string_view path) {
  return path.starts_with('/') || (path.size() > 2 && path.substr(1, 2) == ":/");
}

/// The path relative to the root, or the joined path unchanged if it is outside the root.
std::string from_root(const FileTree& tree, std::string_view base, std::string_view path) {
  std::string joined = normalise_path(join_path(base, path));
  if (path_within("", joined)) return joined;
  const std::string absolute = normalise_path(tree.absolute(joined));
  return std::string(path_within(tree.root(), absolute).value_or(joined));
}

/// For an absolute path from another machine, finds the local file that matches its end, including at least one folder.
const FileTree::Entry* with_same_ending(const FileTree& tree, std::string_view base, std::string_view path) {
  for (std::size_t slash = path.find('/'); slash != std::string_view::npos; slash = path.find('/', slash + 1)) {
    const std::string_view tail = path.substr(slash + 1);
    const std::string here = join_path(base, tail);
    const std::string absolute = tree.absolute(here);
    if (!contains(tail, "/") && name_of(parent_of(absolute)) != name_of(parent_of(path))) break;
    if (const auto* entry = tree.file(here)) return entry;
  }
  return nullptr;
}

/// For a path that does not exist, finds the only file that it can mean.
const FileTree::Entry* only_match(const FileTree& tree, std::string_view base, std::string_view path) {
  if (is_absolute_somewhere(path) && !path_within(tree.root(), path)) {
    return tree.source().is_file(std::string(path)) ? nullptr : with_same_ending(tree, base, path);
  }
  for (const std::string& spelling : {std::string(path), without_percent_escapes(path)}) {
    const auto matches = tree.spelled_like(from_root(tree, base, trim(spelling)));
    if (matches.size() == 1) return tree.file(matches.front());
  }
  return nullptr;
}

std::string_view difference(std::string_view written, std::string_view on_disk) {
  if (is_absolute_somewhere(written)) return "the path is from another machine";
  if (to_nfc(written) == to_nfc(on_disk)) return "the Unicode form differs, NFC against NFD";
  if (fold(written) == fold(on_disk)) return "the letter case differs";
  return contains(written, "%") && !contains(on_disk, "%") ? "it is written with % escapes" : "spaces or case differ";
}

/// A file that the missing path was probably meant to be, for use in a hint.
std::string_view likely_file(const FileTree& tree, std::string_view path) {
  if (const auto several = tree.spelled_like(path); !several.empty()) return several.front();
  auto candidates = tree.with_stem(name_of(without_extension(path)), 64);
  for (const std::string_view whole_name : tree.with_stem(name_of(path), 4)) candidates.push_back(whole_name);
  std::erase_if(candidates, [](std::string_view candidate) { return !has_image_name(candidate); });
  const auto beside = std::ranges::find(candidates, parent_of(path), parent_of);
  if (beside != candidates.end()) return *beside;
  return candidates.size() == 1 ? candidates.front() : "";
}

}  // namespace

ImageFile image_at(const FileTree& tree, const FileTree::Entry& entry) {
  return {.path = std::string(entry.path), .link_target = tree.link_target(entry)};
}

ImageFile& locate(const FileTree& tree, const PathFrame& frame, const Value& written, std::string_view field,
                  Sample& sample) {
  const std::string as_written = written.text + frame.suffix;
  std::string path = from_root(tree, frame.base, as_written);
  const FileTree::Entry* entry = tree.file(path);
  const bool exact = entry != nullptr;
  const std::string slashed = exact ? std::string() : replace_all(as_written, "\\", "/");
  if (!exact) {
    path = from_root(tree, frame.base, slashed);
    entry = tree.file(path);
  }
  const bool by_slashes = !exact && entry != nullptr;
  if (entry == nullptr) entry = only_match(tree, frame.base, slashed);

  ImageFile& image = sample.images.emplace_back(entry != nullptr ? image_at(tree, *entry) : ImageFile{.path = path});
  image.field = field;
  const auto add = [&](const Rule& rule, const std::string& what) -> Finding& {
    return report(sample.findings, rule, "{} {}", quote(written.text), what).in(field).about(image.path);
  };
  if (entry == nullptr) {
    if (contains(as_written, "://")) {
      image.path = written.text;
      image.state = FileState::missing;
    } else if (!path_within("", path) && !frame.is_chosen) {
      add(outside_root, "is outside the dataset");
    }
    image.detail = likely_file(tree, path);
    return image;
  }
  if (exact && !is_absolute(as_written) && !contains(as_written, "..")) return image;

  std::string proper = relative_path(frame.base, entry->path);
  const bool climbs = !path_within("", proper);
  const bool has_suffix = proper.ends_with(frame.suffix);
  if (has_suffix) proper.resize(proper.size() - frame.suffix.size());
  const Span span = has_suffix ? written.span : Span{};
  if (by_slashes) {
    add(backslash_path, "has backslashes").repair(span, proper, Edit::Kind::string);
  } else if (!exact) {
    add(path_spelling, fmt::format("is {} on disk: {}", quote(proper), difference(written.text, proper)))
        .repair(span, proper, Edit::Kind::string);
  }
  if (climbs) {
    add(path_form, "leaves the manifest's folder");
  } else if (exact && !path_within("", normalise_path(as_written))) {
    add(path_form, "is not relative to the manifest's folder").repair(span, proper, Edit::Kind::string);
  }
  return image;
}

std::optional<PathFrame> find_frame(const FileTree& tree, std::string_view folder,
                                    const std::vector<std::string>& paths) {
  std::map<std::pair<std::string, std::string>, std::size_t> votes;
  const std::pair<std::string, std::string> plain(folder, "");
  const std::size_t count = std::min(paths.size(), enough_rows);
  for (const std::string& written : std::span(paths).first(count)) {
    const std::string path = replace_all(trim(written), "\\", "/");
    if (tree.file(from_root(tree, folder, path)) != nullptr || only_match(tree, folder, path) != nullptr ||
        (has_image_name(path) && tree.source().is_file(join_path(tree.absolute(folder), path)))) {
      ++votes[plain];
    }
  }
  for (std::size_t i = 0; i < count && 2 * votes[plain] <= count; ++i) {
    const std::string path = normalise_path(replace_all(trim(paths[i]), "\\", "/"));
    const bool bare = !has_image_name(path);
    for (const std::string_view file : tree.with_stem(name_of(bare ? path : without_extension(path)), 1000)) {
      const std::string_view named = bare ? without_extension(file) : file;
      if (!has_image_name(file) || (named != path && !named.ends_with("/" + path))) continue;
      const std::pair frame(normalise_path(named.substr(0, named.size() - path.size())),
                            std::string(file.substr(named.size())));
      if (frame != plain) ++votes[frame];
    }
  }
  std::optional<PathFrame> best;
  std::size_t most = votes[plain];
  if (most > 0) best = {plain.first, plain.second};
  for (const auto& [frame, number] : votes) {
    if (number <= most) continue;
    most = number;
    best = {frame.first, frame.second};
  }
  return best;
}

std::string find_root(const Source& source, const std::string& folder, const std::vector<std::string>& paths) {
  constexpr int most_levels = 3;
  const std::size_t count = std::min(paths.size(), enough_rows);
  std::string base = folder;
  for (int level = 0; level <= most_levels && base != "/"; ++level, base = std::string(parent_of(base))) {
    std::map<std::string, std::size_t> roots;
    for (const std::string& path : std::span(paths).first(count)) {
      const std::string file = normalise_path(join_path(base, replace_all(path, "\\", "/")));
      if (!source.is_file(file)) continue;
      // An absolute path may lead to another disk, and the folder above both is no dataset.
      ++roots[is_absolute(path) ? folder : std::string(common_folder(base, parent_of(file)))];
    }
    for (const auto& [root, number] : roots) {
      if (2 * number > count && root != "/") return root;
    }
    if (!roots.empty()) break;
  }
  std::string parent(parent_of(folder));
  for (const char* name : {"images", "JPEGImages"}) {
    const auto is_there = [&](const std::string& path) {
      return source.is_file(join_path(join_path(parent, name), path));
    };
    const auto is_here = [&](const std::string& path) {
      return source.is_file(join_path(folder, path)) || source.is_file(join_path(join_path(folder, name), path));
    };
    const auto some = std::span(paths).first(count);
    if (parent != "/" && std::ranges::any_of(some, is_there) && std::ranges::none_of(some, is_here)) return parent;
  }
  // Bare names in annotations/train.csv usually mean a folder beside annotations/.
  const bool is_side_folder =
      is_one_of(to_lower(name_of(folder)), {"annotations", "labels", "meta", "metadata", "splits"});
  const bool found_here = count > 0 && source.is_file(join_path(folder, paths.front()));
  return is_side_folder && !found_here ? parent : folder;
}

}  // namespace datavet
