#include "output/report/gallery.hpp"

#include <algorithm>

namespace datavet {
namespace {

constexpr std::size_t most_scenes = 24;
/// For findings and copies together.
constexpr std::size_t most_thumbnails = 400;

}  // namespace

Gallery::Gallery(const Context& context) : context_(context) {
  for (const DuplicateGroup& group : context.duplicates->groups) groups.push_back(&group);
  std::ranges::stable_sort(groups, std::greater(), [](const DuplicateGroup* group) {
    return std::tuple(group->crosses_labels, group->crosses_splits, group->copies.size());
  });
  for (const DuplicateGroup* group : std::span(groups).first(std::min(groups.size(), most_thumbnails))) {
    for (const Copy& copy : shown_copies(*group)) captions_[copy.sample];
  }
}

std::span<const Copy> Gallery::shown_copies(const DuplicateGroup& group) {
  constexpr std::size_t most_copies = 6;
  return std::span(group.copies).first(std::min(most_copies, group.copies.size()));
}

void Gallery::add(const Sample& sample, const Verdict& /*verdict*/) {
  if (sample.texts.empty()) return;
  if (const auto wanted = captions_.find(sample.index); wanted != captions_.end()) wanted->second = caption_of(sample);
}

void Gallery::add_reported(const Finding& finding, const Sample* sample) {
  if (!context_.settings.changed_since.empty() && find_rule(finding.rule).topic == Topic::duplicates)
    reported_copies_.insert(finding.path);
  auto& scenes = scenes_[finding.rule];
  if (scenes.size() == most_scenes) return;
  // A finding about two images is shown in the section on duplicates.
  const bool has_scene = sample != nullptr && finding.other.empty();
  scenes.push_back(has_scene ? scene_of(*sample, context_, &finding) : std::nullopt);
}

void Gallery::add_thumbnail(const Thumbnail& thumbnail) {
  const bool is_new = positions_.try_emplace({thumbnail.content, thumbnail.is_mask}, thumbnails.size()).second;
  if (is_new) thumbnails.push_back(thumbnail);
}

void Gallery::add_thumbnails(const Scene& scene) {
  for (const Thumbnail& image : scene.images) add_thumbnail(image);
  if (scene.mask) add_thumbnail(*scene.mask);
}

void Gallery::choose(const Summary& summary, const Examples& sound) {
  const auto is_reported = [&](const Copy& copy) { return reported_copies_.contains(copy.path); };
  if (!context_.settings.changed_since.empty())
    std::erase_if(groups,
                  [&](const DuplicateGroup* group) { return std::ranges::none_of(group->copies, is_reported); });
  // A thumbnail costs as much as checking three images, so limit their number in proportion to the dataset.
  const std::size_t budget = std::clamp<std::size_t>(summary.samples / 100, 120, most_thumbnails);
  for (std::size_t nth = 0; nth < budget && thumbnails.size() < budget; ++nth) {
    for (const RuleCount& rule : summary.rules) {
      const Scene* shown = scene(*rule.rule, nth);
      if (shown != nullptr && (nth == 0 || thumbnails.size() < budget)) add_thumbnails(*shown);
    }
    if (nth >= groups.size()) continue;
    for (const Copy& copy : shown_copies(*groups[nth])) {
      if (is_quick_to_show(copy.path, copy.width, copy.height)) add_thumbnail({.ref = copy, .content = copy.content});
    }
  }
  examples = sound.choose();
  for (const ShownSample* example : examples) add_thumbnails(example->scene);
}

void Gallery::choose_side() {
  // Photographs of these sizes and numbers stay within the bytes that the page has for them.
  std::uint32_t side = thumbnails.size() <= 300 ? 256 : Thumbnail::smallest_side;
  if (thumbnails.size() <= 100) side = 384;
  for (Thumbnail& thumbnail : thumbnails) thumbnail.side = side;
}

const Scene* Gallery::scene(const Rule& rule, std::size_t nth) const {
  const auto found = scenes_.find(rule.id);
  if (found == scenes_.end() || nth >= found->second.size()) return nullptr;
  const std::optional<Scene>& shown = found->second[nth];
  return shown ? &*shown : nullptr;
}

std::optional<std::size_t> Gallery::find(const Digest& content, bool is_mask) const {
  const auto found = positions_.find({content, is_mask});
  if (found == positions_.end() || thumbnails[found->second].bytes.empty()) return std::nullopt;
  return found->second;
}

std::string Gallery::caption(const Copy& copy) const {
  const auto found = captions_.find(copy.sample);
  return found == captions_.end() ? "" : found->second;
}

}  // namespace datavet
