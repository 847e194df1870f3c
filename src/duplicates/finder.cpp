#include "duplicates/finder.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "duplicates/hash_index.hpp"
#include "duplicates/resemblance.hpp"
#include "util/text.hpp"
#include "util/wire.hpp"

namespace datavet {
namespace {

struct Details {
  Copy copy;
  image::Likeness likeness;

  auto members() { return std::tie(copy, likeness); }
};

Details details_at(const Spool& spool, std::uint64_t position) {
  std::string block;
  spool.read(position, block);
  return wire::decode<Details>(block);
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
    if (with_label->label.empty()) with_label = &copy;
    group.is_exact = group.is_exact && copy.content == group.copies.front().content;
    group.crosses_splits = group.crosses_splits || copy.is_in_other_split_than(*with_split);
    group.crosses_labels = group.crosses_labels || copy.has_other_label_than(*with_label);
  }
}

}  // namespace

void DuplicateFinder::add(const Sample& sample, std::uint64_t collection) {
  if (sample.broken || sample.picture() == nullptr) return;
  if (!finds_only_leaks_) return add_images(sample, sample.images, Duplicates::key_of(sample), collection);
  for (const ImageFile& image : sample.images)
    add_images(sample, {&image, 1}, Duplicates::key_of(sample, image), collection);
}

void DuplicateFinder::add_images(const Sample& sample, std::span<const ImageFile> images, std::uint64_t key,
                                 std::uint64_t collection) {
  const ImageFile* picture = &images.front();
  const image::Facts& facts = picture->facts;
  if (picture->state != FileState::present || facts.content != image::Content::image ||
      facts.damage >= image::Damage::truncated)
    return;
  const bool is_new = seen_.insert(key).second;
  if (!is_new) return;

  Details details{{ref_of(*picture, sample), sample.split, label_of(sample, classes_), sample.index, picture->content,
                   facts.width, facts.height, key},
                  facts.look.likeness};
  Copy& copy = details.copy;
  copy.has_targets =
      !copy.label.empty() || !sample.annotations.empty() ||
      std::ranges::any_of(sample.texts, [](const Value& text) { return !text.text.empty() || !text.items.empty(); });
  copy.is_link = !picture->link_target.empty();
  // One input image with two different outputs is not a duplicate. So samples with several images are duplicates
  // only if all their images have the same bytes.
  Digest content = picture->content;
  for (const ImageFile& other : images.subspan(1)) {
    if (!other.is_mask && !other.is_embedded_copy)
      content = digest_of(wire::encode(content) + wire::encode(other.content));
  }
  const bool is_comparable = !details.likeness.grid.empty() && content == picture->content;
  // Flipping the same bits in all the hashes of a collection keeps their distances, and moves them away from the
  // others.
  const std::uint64_t salt = collection == 0 ? 0 : hash64(wire::encode(collection));
  content.low ^= salt;
  const std::size_t first_signature = signatures_.size();
  if (is_comparable) {
    for (const Signature& signature : signatures_of(details.likeness))
      signatures_.push_back({signature.hash ^ salt, signature.weak});
  }
  entries_.push_back({.content = content,
                      .first_signature = first_signature,
                      .position = details_.append(wire::encode(details)),
                      .pixels = std::uint64_t{facts.width} * facts.height,
                      .signatures = static_cast<std::uint8_t>(signatures_.size() - first_signature)});
}

/// A group's number is the position of its leading entry.
void DuplicateFinder::assign_groups() {
  // The largest image leads its group. It is probably the original, so each copy is closer to it than to other copies.
  std::ranges::sort(entries_, std::greater(),
                    [](const Entry& entry) { return std::pair(entry.pixels, entry.content); });
  const auto repeats = [&](std::size_t at) { return at > 0 && entries_[at].content == entries_[at - 1].content; };
  std::vector<std::uint32_t> compared;
  for (std::uint32_t at = 0; at < entries_.size(); ++at) {
    entries_[at].group = at;
    if (!repeats(at) && entries_[at].signatures > 0) compared.push_back(at);
  }
  const auto signatures_at = [&](std::uint32_t at) {
    const Entry& entry = entries_[compared[at]];
    return std::span<const Signature>(signatures_).subspan(entry.first_signature, entry.signatures);
  };
  const auto likeness_at = [&](std::uint32_t at) {
    return details_at(details_, entries_[compared[at]].position).likeness;
  };
  const auto leaders = find_leaders(compared.size(), signatures_at, [&](std::uint32_t leader, std::uint32_t other) {
    const auto pose = pose_of_copy(likeness_at(leader), likeness_at(other));
    entries_[compared[other]].pose = static_cast<std::uint8_t>(pose.value_or(0));
    return pose.has_value();
  });
  for (std::size_t at = 0; at < compared.size(); ++at) entries_[compared[at]].group = compared[leaders[at]];
  for (std::size_t at = 0; at < entries_.size(); ++at) {
    Entry& entry = entries_[at];
    if (repeats(at)) std::tie(entry.group, entry.pose) = std::tie(entries_[at - 1].group, entries_[at - 1].pose);
    entry.view = entry.group;
  }
  signatures_ = std::vector<Signature>();
}

/// A group takes in its altered copies and theirs, and no more, so that the frames of a panning camera form no chain.
void DuplicateFinder::join_groups(const std::vector<AlteredCopy>& altered) {
  std::map<Digest, std::uint32_t> group_of;
  for (const auto& [first, second] : altered) group_of.insert({{first, UINT32_MAX}, {second, UINT32_MAX}});
  for (const Entry& entry : entries_) {
    if (const auto known = group_of.find(entry.content); known != group_of.end()) known->second = entry.group;
  }
  std::map<std::uint32_t, std::set<std::uint32_t>> linked;
  for (const auto& [first, second] : altered) {
    if (group_of[first] == UINT32_MAX || group_of[second] == UINT32_MAX) continue;
    linked[group_of[first]].insert(group_of[second]);
    linked[group_of[second]].insert(group_of[first]);
  }
  std::map<std::uint32_t, std::uint32_t> joined_to;
  for (const auto& [leader, copies] : linked) {
    if (!joined_to.try_emplace(leader, leader).second) continue;
    for (const std::uint32_t copy : copies) {
      if (joined_to.try_emplace(copy, leader).first->second != leader) continue;
      for (const std::uint32_t further : linked.at(copy)) joined_to.try_emplace(further, leader);
    }
  }
  for (Entry& entry : entries_) {
    if (const auto leader = joined_to.find(entry.group); leader != joined_to.end()) entry.group = leader->second;
  }
}

Duplicates DuplicateFinder::finish(const std::vector<AlteredCopy>& altered) {
  seen_ = std::unordered_set<std::uint64_t>();
  details_.finish_writing();
  assign_groups();
  join_groups(altered);
  std::ranges::sort(entries_, {}, [](const Entry& entry) { return std::pair(entry.group, entry.position); });
  Duplicates duplicates;
  for (auto first = entries_.begin(), end = first; first != entries_.end(); first = end) {
    end = std::find_if(first, entries_.end(), [&](const Entry& entry) { return entry.group != first->group; });
    if (end - first < 2) continue;
    DuplicateGroup group;
    for (const Entry& entry : std::span(first, end)) {
      Copy& copy = group.copies.emplace_back(details_at(details_, entry.position).copy);
      copy.pose = entry.pose;
      copy.view = entry.view;
    }
    drop_unsplit_repeats(group.copies);
    describe_group(group);
    if (group.copies.size() > 1 && (group.crosses_splits || !finds_only_leaks_))
      duplicates.groups.push_back(std::move(group));
  }
  entries_ = std::vector<Entry>();
  std::ranges::sort(duplicates.groups, {}, [](const DuplicateGroup& group) { return group.copies.front().sample; });
  return duplicates;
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
