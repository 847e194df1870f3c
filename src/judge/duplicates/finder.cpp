#include "judge/duplicates/finder.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <utility>

#include "base/text.hpp"
#include "base/wire.hpp"
#include "judge/duplicates/hash_index.hpp"
#include "judge/duplicates/resemblance.hpp"

namespace datavet {
namespace {

constexpr std::size_t signature_block_bytes = 1 << 20;

// The details of an image are its Likeness and then its Copy.
image::Likeness likeness_at(const Spool& details, std::uint64_t position) {
  std::string block;
  details.read(position, block);
  std::string_view unread = block;
  image::Likeness likeness;
  wire::get(unread, likeness);
  return likeness;
}

Copy copy_at(const Spool& details, std::uint64_t position) {
  std::string block;
  details.read(position, block);
  std::string_view unread = block;
  image::Likeness skipped;
  wire::get(unread, skipped);
  return wire::decode<Copy>(unread);
}

/// Whether two images have the same size and exposure, as two shots from a fixed camera do. A true copy of that kind
/// has only been encoded again, which changes no part of it much.
bool are_taken_alike(const Copy& first, const Copy& second) {
  constexpr float most_difference = 3;
  const auto are_close = [](float one, float other) { return std::abs(one - other) < most_difference; };
  return first.width == second.width && first.height == second.height &&
         std::ranges::equal(first.channel_means, second.channel_means, are_close);
}

/// The sample's labels, or the classes of its objects, normalised so that equivalent labels compare equal.
std::string label_of(const Sample& sample, const Classes& classes) {
  const auto describe = [&](const Value& label) {
    const auto index = label.whole_number();
    if (label.is_missing() || (index && *index < 0)) return std::string();
    return index ? classes.describe(*index) : show(label);
  };
  std::vector<std::string> parts;
  for (const Value& label : sample.labels) {
    std::vector<std::string> items;
    items.reserve(label.items.size());
    for (const Value& item : label.items) items.push_back(item.text);
    parts.push_back(label.is(Value::Kind::list) ? "[" + join(items, ", ") + "]" : describe(label));
  }
  std::set<std::string> categories;
  for (const Annotation& annotation : sample.annotations) categories.insert(describe(annotation.category));
  parts.insert(parts.end(), categories.begin(), categories.end());
  std::erase(parts, "");
  return join(parts, ", ");
}

/// A dataset may have a manifest of all images as well as one for each split. A file in both is not a duplicate.
void drop_unsplit_repeats(std::vector<Copy>& copies) {
  std::set<std::string> in_splits;
  for (const Copy& copy : copies) {
    if (!copy.split.empty()) in_splits.insert(copy.path);
  }
  std::erase_if(copies, [&](const Copy& copy) { return copy.split.empty() && in_splits.contains(copy.path); });
}

void describe_group(DuplicateGroup& group) {
  const Copy* with_split = &group.copies.front();
  const Copy* with_label = with_split;
  for (const Copy& copy : group.copies) {
    if (with_split->split.empty()) with_split = &copy;
    if (!with_label->is_labelled()) with_label = &copy;
    group.is_exact = group.is_exact && copy.content == group.copies.front().content;
    group.crosses_splits = group.crosses_splits || copy.is_in_other_split_than(*with_split);
    group.crosses_labels = group.crosses_labels || copy.has_other_label_than(*with_label);
  }
}

std::optional<DuplicateFinder::Description> describe_images(const Sample& sample, std::span<const ImageFile> images,
                                                            std::uint64_t key, std::uint64_t collection,
                                                            const Dataset& dataset) {
  const ImageFile& image = images.front();
  const image::Facts& facts = image.facts;
  if (image.state != FileState::present || facts.content != image::Content::image ||
      facts.damage >= image::Damage::truncated)
    return std::nullopt;

  Copy copy{image.ref(),  sample.split, label_of(sample, dataset.classes), sample.index, image.content, facts.width,
            facts.height, key};
  copy.has_targets = !copy.label.empty() || !sample.annotations.empty() || sample.has_caption();
  copy.lacks_objects = dataset.has_objects && !copy.has_targets;
  copy.channel_means = {facts.look.red.mean, facts.look.green.mean, facts.look.blue.mean};
  copy.is_link = !image.link_target.empty();
  const std::uint64_t pixels = std::uint64_t{facts.width} * facts.height;
  DuplicateFinder::Description description{
      .content = image.content,
      .key = key,
      .pixels = static_cast<std::uint32_t>(std::min<std::uint64_t>(pixels, UINT32_MAX)),
      .details = wire::encode(facts.look.likeness)};
  wire::put(description.details, copy);
  // One input image with two different outputs is not a duplicate. So samples with several images are duplicates
  // only if all their images have the same bytes.
  Digest& content = description.content;
  for (const ImageFile& other : images.subspan(1)) {
    if (!other.is_mask && !other.is_embedded_copy)
      content = digest_of(wire::encode(content) + wire::encode(other.content));
  }
  if (!facts.look.likeness.grid.empty() && content == image.content)
    description.signatures = signatures_of(facts.look.likeness);
  // Flipping the same bits in all the hashes of a collection keeps their distances, and moves them away from the
  // others.
  const std::uint64_t salt = collection == 0 ? 0 : hash64(wire::encode(collection));
  content.low ^= salt;
  for (Signature& signature : description.signatures) signature.hash ^= salt;
  return description;
}

/// For the two images of each altered copy, the position of a member with that content.
using MemberPairs = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

/// Merge groups up to two hops, so that video frames do not chain.
/// Returns the new leader for each leader that is involved.
std::map<std::uint32_t, std::uint32_t> join_groups(const MemberPairs& altered,
                                                   const std::vector<std::uint32_t>& leaders) {
  std::map<std::uint32_t, std::set<std::uint32_t>> linked;
  for (const auto& [first, second] : altered) {
    linked[leaders[first]].insert(leaders[second]);
    linked[leaders[second]].insert(leaders[first]);
  }
  std::map<std::uint32_t, std::uint32_t> joined_to;
  for (const auto& [leader, copies] : linked) {
    if (!joined_to.try_emplace(leader, leader).second) continue;
    for (const std::uint32_t copy : copies) {
      if (joined_to.try_emplace(copy, leader).first->second != leader) continue;
      for (const std::uint32_t further : linked.at(copy)) joined_to.try_emplace(further, leader);
    }
  }
  return joined_to;
}

}  // namespace

DuplicateFinder::DuplicateFinder(const std::string& folder, const Dataset& dataset, std::uint64_t samples,
                                 bool finds_only_leaks)
    : folder_(folder),
      dataset_(dataset),
      finds_only_leaks_(finds_only_leaks),
      details_(folder),
      recent_keys_(std::clamp<std::uint64_t>(dataset.is_traced ? 0 : 4 * samples, 1, 1 << 20)) {
  // A list that grows holds its items twice for a moment, and room that is never used takes no memory.
  entries_.reserve(samples);
  signatures_.reserve(3 * samples);
}

void DuplicateFinder::describe(const Sample& sample, std::uint64_t collection,
                               std::vector<Description>& descriptions) const {
  // A loader may repeat samples on purpose, and `trace` finds leaks in files of any kind.
  if (sample.broken || sample.main_image() == nullptr || dataset_.is_traced) return;
  const auto append = [&](std::span<const ImageFile> images, std::uint64_t key) {
    if (recent_keys_[key % recent_keys_.size()].load(std::memory_order_relaxed) == key) return;
    if (auto description = describe_images(sample, images, key, collection, dataset_))
      descriptions.push_back(std::move(*description));
  };
  if (!finds_only_leaks_) return append(sample.images, Duplicates::key_of(sample));
  for (const ImageFile& image : sample.images) append({&image, 1}, Duplicates::key_of(sample, image));
}

void DuplicateFinder::add(const Description& description) {
  if (recent_keys_[description.key % recent_keys_.size()].exchange(description.key, std::memory_order_relaxed) ==
      description.key)
    return;
  entries_.push_back({.content = description.content,
                      .key = description.key,
                      .position = details_.append(description.details),
                      .signatures = description.signatures.size(),
                      .first_signature = static_cast<std::uint32_t>(signatures_.size()),
                      .pixels = description.pixels});
  signatures_.insert(signatures_.end(), description.signatures.begin(), description.signatures.end());
}

void DuplicateFinder::sort_entries() {
  // Of the samples that name one file, the first stands for all.
  std::ranges::sort(entries_, {},
                    [](const Entry& entry) { return std::pair(entry.key, std::uint64_t{entry.position}); });
  entries_.erase(std::ranges::unique(entries_, {}, &Entry::key).begin(), entries_.end());
  // The largest image leads its group. It is probably the original, so each copy is closer to it than to other copies.
  std::ranges::sort(entries_, std::greater(), [](const Entry& entry) { return std::tie(entry.pixels, entry.content); });
}

void DuplicateFinder::make_members(Spool& ordered) {
  members_.reserve(entries_.size());
  std::string block;
  for (std::size_t at = 0; at < entries_.size(); ++at) {
    const Entry& entry = entries_[at];
    const bool repeats = at > 0 && entry.content == entries_[at - 1].content;
    members_.push_back({.position = entry.position, .pose = 0, .repeats = repeats ? 1U : 0U});
    wire::put(block, std::span(signatures_).subspan(entry.first_signature, repeats ? 0 : entry.signatures));
    if (block.size() >= signature_block_bytes || at + 1 == entries_.size()) ordered.append(std::exchange(block, {}));
  }
  ordered.finish_writing();
  entries_ = std::vector<Entry>();
  signatures_ = std::vector<Signature>();
}

std::vector<std::uint32_t> DuplicateFinder::find_groups() {
  // The index needs the memory that the signatures have had.
  Spool ordered(folder_);
  make_members(ordered);
  std::uint64_t position = 0;
  std::string block;
  std::string_view unread;
  std::vector<Signature> signatures;
  const auto next_signatures = [&] {
    if (unread.empty() && ordered.read(position, block)) unread = block;
    wire::get(unread, signatures);
    return std::span<const Signature>(signatures);
  };
  const auto confirm = [&](std::uint32_t leader, std::uint32_t other) {
    const image::Likeness original = likeness_at(details_, members_[leader].position);
    const image::Likeness copy = likeness_at(details_, members_[other].position);
    const auto pose = pose_of_copy(original, copy);
    if (pose == 0U && differ_in_small_part(original, copy) &&
        are_taken_alike(copy_at(details_, members_[leader].position), copy_at(details_, members_[other].position)))
      return false;
    members_[other].pose = pose.value_or(0);
    return pose.has_value();
  };
  std::vector<std::uint32_t> leaders = find_leaders(members_.size(), next_signatures, confirm);
  for (std::size_t at = 1; at < members_.size(); ++at) {
    if (members_[at].repeats == 0) continue;
    leaders[at] = leaders[at - 1];
    members_[at].pose = members_[at - 1].pose;
  }
  return leaders;
}

Duplicates DuplicateFinder::collect(const std::vector<std::uint32_t>& leaders,
                                    const std::map<std::uint32_t, std::uint32_t>& joined_to) const {
  std::map<std::uint32_t, std::vector<std::uint32_t>> groups;
  for (std::uint32_t at = 0; at < leaders.size(); ++at) {
    const auto joined = joined_to.find(leaders[at]);
    const std::uint32_t leader = joined == joined_to.end() ? leaders[at] : joined->second;
    if (leader != at) groups.try_emplace(leader, 1, leader).first->second.push_back(at);
  }
  Duplicates duplicates;
  for (auto& [leader, members] : groups) {
    std::ranges::sort(members, {}, [&](std::uint32_t at) { return std::uint64_t{members_[at].position}; });
    DuplicateGroup group;
    group.copies.reserve(members.size());
    for (const std::uint32_t at : members) {
      Copy& copy = group.copies.emplace_back(copy_at(details_, members_[at].position));
      copy.pose = members_[at].pose;
      copy.view = leaders[at];
    }
    drop_unsplit_repeats(group.copies);
    describe_group(group);
    if (group.copies.size() > 1 && (group.crosses_splits || !finds_only_leaks_))
      duplicates.groups.push_back(std::move(group));
  }
  std::ranges::stable_sort(duplicates.groups, {},
                           [](const DuplicateGroup& group) { return group.copies.front().sample; });
  return duplicates;
}

Duplicates DuplicateFinder::finish(const std::vector<AlteredCopy>& altered) {
  details_.finish_writing();
  sort_entries();
  std::map<Digest, std::optional<std::uint32_t>> member_with;
  for (const auto& [first, second] : altered) member_with.insert({{first, std::nullopt}, {second, std::nullopt}});
  for (std::uint32_t at = 0; at < entries_.size() && !altered.empty(); ++at) {
    if (const auto wanted = member_with.find(entries_[at].content); wanted != member_with.end()) wanted->second = at;
  }
  MemberPairs pairs;
  for (const auto& [first, second] : altered) {
    const auto one = member_with[first];
    const auto other = member_with[second];
    if (one && other) pairs.emplace_back(*one, *other);
  }
  const std::vector<std::uint32_t> leaders = find_groups();
  return collect(leaders, join_groups(pairs, leaders));
}

void choose_keepers(Duplicates& duplicates, const std::vector<bool>& is_kept) {
  const auto priority = [&](const Copy& copy) {
    return std::tuple(is_kept[copy.sample], copy.split == "test", copy.split == "validation", copy.has_targets,
                      !copy.is_link, std::uint64_t{copy.width} * copy.height);
  };
  for (std::uint32_t number = 0; number < duplicates.groups.size(); ++number) {
    std::vector<Copy>& copies = duplicates.groups[number].copies;
    const auto keeper = std::ranges::min_element(copies, [&](const Copy& a, const Copy& b) {
      return priority(a) != priority(b) ? priority(a) > priority(b) : a.path < b.path;
    });
    std::rotate(copies.begin(), keeper, keeper + 1);
    for (std::uint32_t at = 0; at < copies.size(); ++at) duplicates.places[copies[at].key] = {number, at};
  }
}

}  // namespace datavet
