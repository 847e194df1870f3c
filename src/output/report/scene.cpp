#include "output/report/scene.hpp"

#include <algorithm>

#include "base/parse/json.hpp"
#include "base/text.hpp"
#include "model/class_names.hpp"

namespace datavet {
namespace {

Thumbnail thumbnail_of(const ImageFile& image) { return {image.ref(), image.content, image.is_mask}; }

std::vector<Outline> outlines_of(const Sample& sample, const Context& context, const Finding* finding) {
  constexpr std::size_t most_outlines = 50;
  const BoxFormat format = context.dataset.is_traced ? context.dataset.box_format : context.survey.boxes.format;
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
    const bool is_at_fault = finding != nullptr && annotation.field == finding->field &&
                             (annotation.line == 0 || annotation.line == finding->line);
    if (!std::isfinite(box.left + box.top + box.right + box.bottom)) continue;
    outlines.push_back({{box.left / width, box.top / height, box.right / width, box.bottom / height},
                        is_at_fault,
                        class_name(annotation.category, context.dataset.classes)});
  }
  std::ranges::stable_partition(outlines, &Outline::is_at_fault);
  outlines.resize(std::min(outlines.size(), most_outlines));
  return outlines;
}

std::optional<Scene> scene_of_sound_sample(const Sample& sample, const Context& context) {
  const ImageFile* main = sample.main_image();
  if (main == nullptr || !can_be_shown(*main)) return std::nullopt;
  Scene scene{.outlines = outlines_of(sample, context, nullptr), .caption = caption_of(sample)};
  for (const ImageFile& image : sample.images) {
    if (!can_be_shown(image) || (image.is_embedded_copy && &image != main)) continue;
    if (image.is_mask && !scene.mask) scene.mask = thumbnail_of(image);
    if (!image.is_mask && scene.images.size() < 2) scene.images.push_back(thumbnail_of(image));
  }
  return scene;
}

std::optional<Scene> scene_of_fault(const Sample& sample, const Context& context, const Finding& finding) {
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
  if (image == sample.main_image()) scene.outlines = outlines_of(sample, context, &finding);
  if (topic == Topic::text) scene.caption = caption_of(sample);
  return scene;
}

/// The image as the loader returned it if that was drawn, and else the file, which the returned boxes do not fit.
std::optional<Scene> traced_scene(const Sample& sample, const Context& context, const Finding* finding) {
  std::optional<Scene> scene;
  for (const ImageFile& image : sample.images) {
    if (!image.is_embedded_copy) {
      if (finding != nullptr && image.path == finding->path && can_be_shown(image)) scene = {{thumbnail_of(image)}};
    } else if (!image.is_mask) {
      scene = {.images = {thumbnail_of(image)}, .outlines = outlines_of(sample, context, finding)};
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

Scene scene_of_conversation(const Sample& sample, std::string_view first_path) {
  constexpr std::size_t most_images = 4;
  constexpr std::size_t most_turns = 8;
  Scene scene;
  for (const ImageFile& image : sample.images) {
    if (can_be_shown(image)) scene.images.push_back(thumbnail_of(image));
  }
  std::ranges::stable_partition(scene.images, [&](const Thumbnail& shown) { return shown.ref.path == first_path; });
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

bool is_quick_to_show(std::string_view path, std::uint64_t width, std::uint64_t height) {
  // Only a JPEG can be decoded at a fraction of its size.
  return width * height <=
         (image::format_of_name(path) == image::Format::jpeg ? image::pillow_pixel_limit : 16'000'000);
}

bool can_be_shown(const ImageFile& image) {
  return image.has_size() && image.facts.was_scanned() &&
         is_quick_to_show(image.path, image.facts.width, image.facts.height);
}

std::optional<Scene> scene_of(const Sample& sample, const Context& context, const Finding* finding) {
  std::optional<Scene> scene;
  if (context.dataset.has_conversations) {
    scene = scene_of_conversation(sample, finding == nullptr ? "" : std::string_view(finding->path));
  } else if (context.dataset.is_traced) {
    scene = traced_scene(sample, context, finding);
  } else {
    scene = finding == nullptr ? scene_of_sound_sample(sample, context) : scene_of_fault(sample, context, *finding);
  }
  if (scene) scene->split = sample.split;
  return scene;
}

std::string caption_of(const Sample& sample) {
  constexpr std::size_t most_bytes = 2000;
  if (sample.texts.empty()) return "";
  const Value& first = sample.texts.front();
  return (first.items.empty() ? first : first.items.front()).text.substr(0, most_bytes);
}

}  // namespace datavet
