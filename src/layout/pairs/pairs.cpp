#include "layout/pairs/pairs.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "layout/coverage/refusals.hpp"
#include "layout/file_list.hpp"
#include "layout/locate.hpp"
#include "model/splits.hpp"
#include "settings/profile.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet {
namespace {

const Rule missing_partner{{
    .id = "missing-partner",
    .topic = Topic::files,
    .severity = Severity::error,
    .finds =
        "An image without its partner in a dataset of pairs. A test split that has no targets at all is not reported.",
    .effect = "A loader crashes on the image. A loader that pairs two sorted lists silently gives every later image "
              "the wrong partner.",
    .cure = "Add the partner, or remove the image.",
}};

enum class Role : std::uint8_t { none, input, target };

Role role_of(std::string_view word) {
  if (is_one_of(word, {"source", "sources", "src", "input", "inputs", "low", "lr", "lq", "lowres", "blur", "blurred",
                       "blurry", "noisy", "hazy", "rain", "rainy", "degraded", "before", "conditioning"}))
    return Role::input;
  const bool is_target =
      is_one_of(word, {"target", "targets", "tgt", "output", "outputs", "high", "hr", "hq", "highres", "sharp", "clean",
                       "clear", "norain", "normal", "gt", "groundtruth", "after"});
  return is_target ? Role::target : Role::none;
}

bool is_scale(std::string_view word) { return word.size() == 2 && word[0] == 'x' && is_digit(word[1]); }

/// Words that only one of the two folders has, as in DIV2K_train_LR_bicubic/X4 and DIV2K_train_HR.
bool is_detail(std::string_view word) { return is_scale(word) || is_one_of(word, {"bicubic", "unknown", "images"}); }

struct Member {
  Role role = Role::none;
  std::string word;   ///< The one that gives the role.
  std::string scale;  ///< "x4", where a target has inputs of several sizes.
  std::string key;    ///< The same for an input and its target.
};

/// Takes endings such as x4 and _LR off a name.
std::string_view without_marks(std::string_view stem, Member& member) {
  if (stem.size() > 2 && is_scale(to_lower(stem.substr(stem.size() - 2))) && member.role == Role::input) {
    member.scale = to_lower(stem.substr(stem.size() - 2));
    stem.remove_suffix(2);
    if (stem.ends_with('_')) stem.remove_suffix(1);
  }
  const std::size_t cut = stem.find_last_of("_-");
  return cut != std::string_view::npos && role_of(to_lower(stem.substr(cut + 1))) == member.role ? stem.substr(0, cut)
                                                                                                 : stem;
}

Member member_at(std::string_view path) {
  Member member;
  std::string folders = to_lower(parent_of(path));
  std::ranges::replace_if(
      folders, [](char c) { return c == '-' || c == '_' || c == ' '; }, '/');
  const auto words = split(folders, '/');
  // A folder above may have such a word too, as low_light/high does. So the last one counts.
  const auto last =
      std::find_if(words.rbegin(), words.rend(), [](std::string_view word) { return role_of(word) != Role::none; });
  if (last == words.rend()) return member;
  member.role = role_of(*last);
  member.word = *last;
  for (const std::string_view& word : words) {
    if (is_scale(word)) member.scale = word;
    if (&word != &*last && !is_detail(word)) member.key += fmt::format("{}/", word);
  }
  member.key += without_marks(name_of(without_extension(path)), member);
  return member;
}

struct Pair {
  const FileTree::Entry* input = nullptr;
  const FileTree::Entry* target = nullptr;
  std::string field;  ///< What findings call the target.
};

bool is_whole(const Pair& pair) { return pair.input != nullptr && pair.target != nullptr; }

/// Returns no pairs if an image below the root is in neither kind of folder, since the folders may then be classes.
std::vector<Pair> find_pairs(const FileTree& tree, bool allows_others) {
  std::vector<std::pair<const FileTree::Entry*, Member>> members;
  std::unordered_map<std::string, std::size_t> targets;
  for (const FileTree::Entry* image : visible_images(tree)) {
    Member member = member_at(image->path);
    if (member.role == Role::none && !parent_of(image->path).empty() && !allows_others) return {};
    if (member.role == Role::none) continue;
    if (member.role == Role::target) targets.emplace(member.key, members.size());
    members.emplace_back(image, std::move(member));
  }

  std::vector<Pair> pairs;
  std::unordered_set<const FileTree::Entry*> used;
  for (const auto& [image, member] : members) {
    if (member.role != Role::input) continue;
    Pair& pair = pairs.emplace_back(Pair{image});
    const auto target = targets.find(member.key);
    if (target == targets.end()) continue;
    pair.target = members[target->second].first;
    pair.field = members[target->second].second.word + (member.scale.empty() ? "" : " for " + member.scale);
    used.insert(pair.target);
  }
  for (const auto& [image, member] : members) {
    if (member.role == Role::target && !used.contains(image)) pairs.push_back({.target = image});
  }
  return pairs;
}

class PairLayout : public FileListLayout {
 public:
  PairLayout(std::shared_ptr<const FileTree> files, std::vector<Pair> pairs, const Settings& settings)
      : pairs_(std::move(pairs)) {
    tree = std::move(files);
    dataset.layout = "pairs";
    dataset.profile = load_profile(settings, "plain");
    held.kind = Holdings::Kind::pairs;
    if (const auto first = std::ranges::find_if(pairs_, is_whole); first != pairs_.end())
      dataset.traits = {
          fmt::format("inputs in {} and targets in {}", parent_of(first->input->path), parent_of(first->target->path))};
    test_has_targets_ = std::ranges::any_of(pairs_, [](const Pair& pair) {
      return pair.target != nullptr && split_by_folder(pair.target->path) == "test";
    });
  }

  void complete(Sample& sample) const override {
    const Pair& pair = pairs_[sample.index];
    for (const FileTree::Entry* image : {pair.input, pair.target}) {
      if (image != nullptr) sample.images.push_back(image_at(*tree, *image));
    }
    sample.split = split_by_folder(sample.images.front().path);
    if (is_whole(pair)) {
      sample.images.back().field = pair.field;
    } else if (sample.split != "test" || test_has_targets_) {
      report(sample.findings, missing_partner, "the image has no {} of the same name",
             pair.input == nullptr ? "input" : "target");
    }
  }

 private:
  [[nodiscard]] std::size_t size() const override { return pairs_.size(); }

  std::vector<Pair> pairs_;
  bool test_has_targets_ = false;
};

}  // namespace

std::unique_ptr<Layout> open_pairs(Location& location) {
  const bool is_asked_for = !location.settings.layout.empty();
  // Flags about classes say that folders such as low/ and high/ are classes.
  if (location.is_file || (!is_asked_for && !label_flag(location.settings).empty())) return nullptr;
  auto tree = location.tree(location.folder);
  std::vector<Pair> pairs = find_pairs(*tree, is_asked_for);
  const std::size_t whole = std::ranges::count_if(pairs, is_whole);
  if (pairs.empty() || (!is_asked_for && 2 * whole < pairs.size())) return nullptr;
  return std::make_unique<PairLayout>(std::move(tree), std::move(pairs), location.settings);
}

bool are_input_and_target(std::string_view first, std::string_view second) {
  const Member one = member_at(first);
  const Member other = member_at(second);
  return one.role != Role::none && other.role != Role::none && one.role != other.role;
}

}  // namespace datavet
