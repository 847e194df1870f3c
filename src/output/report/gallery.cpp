#include "output/report/gallery.hpp"

#include <algorithm>

#include "base/parse/json.hpp"
#include "base/text.hpp"

namespace datavet {
namespace {

constexpr std::size_t most_scenes = 24;
constexpr std::size_t most_outlines = 50;

/// Only a JPEG can be decoded at a fraction of its size.
bool is_quick_to_show(std::string_view path, std::uint64_t width, std::uint64_t height) {
  return width * height <=
         (image::format_of_name(path) == image::Format::jpeg ? image::pillow_pixel_limit : 16'000'000);
}

Thumbnail thumbnail_of(const ImageFile& image) { return {image.ref(), image.content, image.is_mask}; }

std::vector<Outline> outlines_of(const Sample& sample, const Finding& finding, BoxFormat format) {
  const image::Facts& facts = sample.images.front().facts;
  double width = is_in_pixels(format) ? facts.width : 1;
  double height = is_in_pixels(format) ? facts.height : 1;
  if (facts.orientation >= 5) std::swap(width, height);
  std::vector<Outline> outlines;
  for (const Annotation& annotation : sample.annotations) {
    if (annotation.box.empty() && annotation.polygons.empty()) continue;
    const auto around = [](const Polygon& shape) { return Corners{shape.left, shape.top, shape.right, shape.bottom}; };
    const Corners box =
        annotation.box.empty() ? around(annotation.polygons.front()) : corners_of(annotation.box, format);
    const bool is_at_fault =
        annotation.field == finding.field && (annotation.line == 0 || annotation.line == finding.line);
    if (std::isfinite(box.left + box.top + box.right + box.bottom))
      outlines.push_back({{box.left / width, box.top / height, box.right / width, box.bottom / height}, is_at_fault});
  }
  std::ranges::stable_partition(outlines, &Outline::is_at_fault);
  outlines.resize(std::min(outlines.size(), most_outlines));
  return outlines;
}

std::optional<Scene> scene_of(const Finding& finding, const Sample& sample, BoxFormat format) {
  const auto named = std::ranges::find(sample.images, finding.path, &ImageFile::path);
  const bool is_of_mask = named != sample.images.end() && named->is_mask;
  const ImageFile* image = named == sample.images.end() || is_of_mask ? sample.main_image() : &*named;
  if (image == nullptr || !can_be_shown(*image)) return std::nullopt;
  Scene scene{{thumbnail_of(*image)}};
  const auto mask = is_of_mask ? named : std::ranges::find_if(sample.images, &ImageFile::is_mask);
  const Topic topic = find_rule(finding.rule).topic;
  if (mask != sample.images.end() && can_be_shown(*mask) &&
      (is_of_mask || topic == Topic::masks || topic == Topic::labels))
    scene.mask = thumbnail_of(*mask);
  if (image == sample.main_image()) scene.outlines = outlines_of(sample, finding, format);
  if (topic == Topic::text && !sample.texts.empty()) scene.caption = sample.texts.front().text.substr(0, 2000);
  return scene;
}

/// The image as the loader returned it if that was drawn, and else the file, which the returned boxes do not fit.
std::optional<Scene> traced_scene(const Finding& finding, const Sample& sample, BoxFormat format) {
  std::optional<Scene> scene;
  for (const ImageFile& image : sample.images) {
    if (!image.is_embedded_copy) {
      if (image.path == finding.path && can_be_shown(image)) scene = {{thumbnail_of(image)}};
    } else if (!image.is_mask) {
      scene = {.images = {thumbnail_of(image)}, .outlines = outlines_of(sample, finding, format)};
    } else if (scene) {
      scene->mask = thumbnail_of(image);
    }
  }
  return scene;
}

std::string text_of(const Utterance& turn, const Sample& sample) {
  std::vector<std::string> parts;
  for (const Span span : turn.parts) {
    const Value part = parse_json(escape_controls(span.of(sample.record))).value;
    parts.push_back(part.is(Value::Kind::object) ? "<" + part["type"].text + ">" : part.text);
  }
  return join(parts, " ");
}

Scene scene_of_conversation(const Finding& finding, const Sample& sample) {
  constexpr std::size_t most_images = 4;
  constexpr std::size_t most_turns = 8;
  Scene scene;
  for (const ImageFile& image : sample.images) {
    if (can_be_shown(image)) scene.images.push_back(thumbnail_of(image));
  }
  std::ranges::stable_partition(scene.images, [&](const Thumbnail& shown) { return shown.ref.path == finding.path; });
  scene.images.resize(std::min(scene.images.size(), most_images));
  for (const Utterance& turn : sample.conversation) {
    if (scene.conversation.size() == most_turns) {
      scene.conversation.push_back({"", "and " + counted(sample.conversation.size() - most_turns, "more turn")});
      break;
    }
    scene.conversation.push_back({turn.role, text_of(turn, sample)});
  }
  return scene;
}

}  // namespace

bool can_be_shown(const ImageFile& image) {
  return image.has_size() && image.facts.was_scanned() &&
         is_quick_to_show(image.path, image.facts.width, image.facts.height);
}

void Gallery::add(const Sample& sample, const Verdict& verdict) {
  constexpr std::size_t most_examples = 48;
  if (!context_.dataset.is_traced || verdict.quarantined || examples.size() == most_examples) return;
  std::optional<Scene> scene = traced_scene({}, sample, context_.dataset.box_format);
  if (!scene) return;
  scene->caption = scene->images.front().ref.path;
  if (!sample.labels.empty()) scene->caption += ": " + context_.dataset.classes.describe(sample.labels.front().integer);
  examples.push_back(std::move(*scene));
}

void Gallery::add_reported(const Finding& finding, const Sample* sample) {
  if (!context_.settings.changed_since.empty() && find_rule(finding.rule).topic == Topic::duplicates)
    reported_copies_.insert(finding.path);
  auto& scenes = scenes_[finding.rule];
  if (scenes.size() == most_scenes) return;
  // A finding about two images is shown in the section on duplicates.
  const bool has_scene = sample != nullptr && finding.other.empty();
  if (has_scene && context_.dataset.has_conversations) {
    scenes.emplace_back(scene_of_conversation(finding, *sample));
  } else if (has_scene && context_.dataset.is_traced) {
    scenes.push_back(traced_scene(finding, *sample, context_.dataset.box_format));
  } else {
    scenes.push_back(has_scene ? scene_of(finding, *sample, context_.survey.boxes.format) : std::nullopt);
  }
}

void Gallery::add_thumbnail(const Thumbnail& thumbnail) {
  const bool is_new = positions_.try_emplace({thumbnail.content, thumbnail.is_mask}, thumbnails.size()).second;
  if (is_new) thumbnails.push_back(thumbnail);
}

void Gallery::choose(const Summary& summary) {
  const auto is_reported = [&](const Copy& copy) { return reported_copies_.contains(copy.path); };
  for (const DuplicateGroup& group : duplicates().groups) {
    if (context_.settings.changed_since.empty() || std::ranges::any_of(group.copies, is_reported))
      groups.push_back(&group);
  }
  std::ranges::stable_sort(groups, std::greater(), [](const DuplicateGroup* group) {
    return std::tuple(group->crosses_labels, group->crosses_splits, group->copies.size());
  });
  // A thumbnail costs as much as checking three images, so limit their number in proportion to the dataset.
  const std::size_t budget = std::clamp<std::size_t>(summary.samples / 100, 32, 400);
  for (std::size_t nth = 0; nth < std::max(most_scenes, budget) && thumbnails.size() < budget; ++nth) {
    for (const RuleCount& rule : summary.rules) {
      const Scene* shown = scene(*rule.rule, nth);
      if (shown == nullptr || (nth > 0 && thumbnails.size() >= budget)) continue;
      for (const Thumbnail& image : shown->images) add_thumbnail(image);
      if (shown->mask) add_thumbnail(*shown->mask);
    }
    if (nth >= groups.size()) continue;
    for (const Copy& copy : std::span(groups[nth]->copies).first(std::min(most_copies, groups[nth]->copies.size()))) {
      if (is_quick_to_show(copy.path, copy.width, copy.height)) add_thumbnail({.ref = copy, .content = copy.content});
    }
  }
  for (const Scene& example : examples) {
    add_thumbnail(example.images.front());
    if (example.mask) add_thumbnail(*example.mask);
  }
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

}  // namespace datavet
