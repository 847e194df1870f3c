#include "layout/voc/image_sets.hpp"

#include <algorithm>
#include <optional>
#include <unordered_map>

#include "layout/text_faults.hpp"
#include "listing/file_kinds.hpp"
#include "model/splits.hpp"
#include "util/path.hpp"
#include "util/text.hpp"
#include "util/text_reader.hpp"

namespace datavet::voc {
namespace {

const Rule list_line{{
    .id = "voc-list-line",
    .topic = Topic::label_files,
    .severity = Severity::error,
    .finds = "A blank line in a list of Pascal VOC, or an id that has its file's extension.",
    .effect = "{loader} adds .jpg and .xml to each line, and fails with 'No such file'.",
    .cure = "Write one bare id on each line, or use the corrected copy in clean/.",
}};

const Rule unlisted_ids{{
    .id = "voc-unlisted",
    .topic = Topic::label_files,
    .severity = Severity::warning,
    .finds = "XML files of Pascal VOC that no list in ImageSets names.",
    .effect = "{loader} silently leaves their images out.",
    .cure = "Add their ids to train.txt or val.txt, unless they are left out on purpose.",
}};

/// The folder above ImageSets, if the file is a list inside that.
std::optional<std::string_view> root_of_list(std::string_view path) {
  if (extension_of(path) != "txt" || is_hidden(path)) return std::nullopt;
  for (const std::string_view folder : {parent_of(path), parent_of(parent_of(path))}) {
    if (name_of(folder) == "ImageSets") return parent_of(folder);
  }
  return std::nullopt;
}

/// A list for one class, such as cat_train.txt, has 1, 0 or -1 after each id.
bool is_for_detection(const FileTree& tree, std::string_view path) {
  if (!is_one_of(name_of(parent_of(path)), {"Main", "ImageSets"})) return false;
  if (!contains(name_of(path), "_")) return true;
  const Excerpt excerpt = read_excerpt(tree, path);
  const auto has_mark = [](std::string_view line) {
    return line.ends_with(" 1") || line.ends_with(" -1") || line.ends_with(" 0");
  };
  return !std::ranges::all_of(first_lines(excerpt.start), has_mark);
}

/// Empty for a list such as trainval.txt, which repeats the ids of others.
std::string own_split(const IdList& list) {
  const std::string_view name = without_extension(name_of(list.path));
  return is_split_name(name) ? split_by_folder_or_name(name) : "";
}

class Divider {
 public:
  Divider(const FileTree& tree, const std::vector<LabelledImage>& paired, const std::string& encoding,
          Findings& findings)
      : tree_(tree), paired_(paired), encoding_(encoding), findings_(findings), is_listed_(paired.size()) {
    for (std::size_t i = 0; i < paired.size(); ++i) by_stem_.emplace(name_of(without_extension(path_of(i))), i);
  }

  ImageSets divide(bool takes_lists) {
    for (const FileTree::Entry& file : tree_.files()) {
      const auto root = takes_lists ? root_of_list(file.path) : std::nullopt;
      if (!root) continue;
      if (is_for_detection(tree_, file.path)) {
        sets_.lists.push_back(read_list(file.path, *root));
      } else {
        sets_.other_lists.emplace_back(file.path);
      }
    }
    std::ranges::stable_partition(sets_.lists, [](const IdList& list) { return !own_split(list).empty(); });
    for (std::int32_t list = 0; list < std::ssize(sets_.lists); ++list) add_listed(list);
    add_unlisted();
    return std::move(sets_);
  }

 private:
  [[nodiscard]] std::string_view path_of(std::size_t position) const {
    const LabelledImage& files = paired_[position];
    return files.label_file.empty() ? std::string_view(files.image) : files.label_file;
  }

  [[nodiscard]] std::optional<std::size_t> find(std::string_view root, std::string_view id) const {
    const std::string ending = fmt::format("/{}", id);
    std::optional<std::size_t> found;
    const auto [first, last] = by_stem_.equal_range(name_of(id));
    for (auto entry = first; entry != last; ++entry) {
      const std::string_view path = without_extension(path_of(entry->second));
      const bool fits = (path == id || path.ends_with(ending)) && (path_within(root, path) || is_absolute(path));
      if (fits) found = std::min(found.value_or(entry->second), entry->second);
    }
    return found;
  }

  IdList read_list(std::string_view path, std::string_view root) {
    constexpr std::size_t largest = std::size_t{1} << 30;
    const Text text = read_text(tree_.open(path), largest, encoding_);
    IdList list{std::string(path), std::string(root)};
    report_encoding(findings_, text.encoding, path);
    if (report_undecodable(findings_, text.utf8)) findings_.back().at(path);
    if (contains(text.utf8, "\r\n")) list.line_break = "\r\n";
    Occurrences blank_lines;
    Occurrences extensions;
    std::uint32_t number = 0;
    for (const std::string_view line : split_lines(text.utf8)) {
      ++number;
      std::string_view id = trim(line);
      if (id.empty()) {
        blank_lines.add(number);
        continue;
      }
      if (!find(root, id) && (has_image_name(id) || extension_of(id) == "xml") && find(root, without_extension(id))) {
        extensions.add(number);
        id = without_extension(id);
      }
      list.lines.push_back({number, std::string(id)});
    }
    report_passed_over(findings_, list_line, blank_lines, "blank line", path);
    report_passed_over(findings_, list_line, extensions, "extension", path);
    return list;
  }

  void add_listed(std::int32_t position) {
    const IdList& list = sets_.lists[position];
    const std::string own = own_split(list);
    const bool joins_training = own.empty() && contains(name_of(list.path), "train");
    for (const IdList::Line& line : list.lines) {
      const std::string id = join_path(list.root, line.id);
      auto& earlier = items_by_id_[id];
      const bool is_repeat = std::ranges::any_of(earlier, [&](std::size_t index) {
        const Item& item = sets_.items[index];
        if (joins_training) return item.split != "test";
        return own.empty() || (item.split == own && item.list != position);
      });
      if (is_repeat) continue;
      const auto found = find(list.root, line.id);
      if (found) is_listed_[*found] = true;
      // One item from each list is enough to tell a repeat, however often the id is listed.
      if (earlier.empty() || sets_.items[earlier.back()].list != position) earlier.push_back(sets_.items.size());
      sets_.items.push_back(
          {found ? paired_[*found] : LabelledImage{join_path(list.root, "JPEGImages/" + line.id + ".jpg")},
           joins_training ? "train" : own, id, position, line.number});
    }
  }

  void add_unlisted() {
    std::vector<std::string_view> left_out;
    for (std::size_t i = 0; i < paired_.size(); ++i) {
      if (is_listed_[i]) continue;
      sets_.items.push_back({paired_[i], sets_.lists.empty() ? split_of(paired_[i]) : ""});
      if (!paired_[i].label_file.empty()) left_out.push_back(paired_[i].label_file);
    }
    // The files may be for the other tasks.
    const auto is_for_task = [](const std::string& list) { return name_of(parent_of(list)) != "Main"; };
    if (sets_.lists.empty() || left_out.empty() || std::ranges::any_of(sets_.other_lists, is_for_task)) return;
    report(findings_, unlisted_ids, "no list names {}",
           left_out.size() == 1 ? "the file" : "the file and " + counted(left_out.size() - 1, "other"))
        .at(left_out.front());
  }

  const FileTree& tree_;
  const std::vector<LabelledImage>& paired_;
  const std::string& encoding_;
  Findings& findings_;
  std::vector<bool> is_listed_;
  std::unordered_multimap<std::string_view, std::size_t> by_stem_;
  std::unordered_map<std::string, std::vector<std::size_t>> items_by_id_;
  ImageSets sets_;
};

}  // namespace

ImageSets read_image_sets(const FileTree& tree, const std::vector<LabelledImage>& paired, bool takes_lists,
                          const std::string& encoding, Findings& findings) {
  return Divider(tree, paired, encoding, findings).divide(takes_lists);
}

}  // namespace datavet::voc
