#include "output/samples/labels.hpp"

#include "base/parse/json.hpp"
#include "base/wire.hpp"
#include "model/class_names.hpp"

namespace datavet {
namespace {

std::string list_json(const std::vector<std::string>& items) { return "[" + join(items, ", ") + "]"; }

/// JSON has no NaN, so that is written as text.
std::string number_json(double number) {
  return std::isfinite(number) ? fmt::to_string(number) : json_quote(fmt::to_string(number));
}

std::string value_json(const Value& value) {
  if (value.is_missing()) return "null";
  if (value.is(Value::Kind::boolean)) return value.number != 0 ? "true" : "false";
  if (value.is(Value::Kind::integer)) return fmt::to_string(value.integer);
  if (value.is_number()) return number_json(value.number);
  if (!value.is_container()) return json_quote(value.text);
  std::vector<std::string> items;
  items.reserve(value.items.size());
  for (const Value& item : value.items)
    items.push_back(value.is(Value::Kind::object) ? json_quote(item.key) + ": " + value_json(item) : value_json(item));
  if (value.is(Value::Kind::list)) return list_json(items);
  std::ranges::sort(items);
  return "{" + join(items, ", ") + "}";
}

std::string index_json(std::int64_t index, const Classes& classes) {
  const bool has_name =
      classes.by_id.empty() ? index >= 0 && index < std::ssize(classes.names) : classes.by_id.contains(index);
  return has_name ? json_quote(class_name({.kind = Value::Kind::integer, .integer = index}, classes))
                  : fmt::to_string(index);
}

std::string class_json(const Value& label, LabelKind kind, const Classes& classes) {
  const bool is_name = kind == LabelKind::name || kind == LabelKind::names;
  if (is_name && label.is_text()) return json_quote(label.text);
  const auto index = label.whole_number();
  return index ? index_json(*index, classes) : value_json(label);
}

bool is_set_of_classes(LabelKind kind, const Context& context) {
  const Classes& classes = context.dataset.classes;
  const bool are_no_tokens = context.settings.task == Task::multi_label || !classes.names.empty();
  return kind == LabelKind::names || kind == LabelKind::multi_hot || (kind == LabelKind::indices && are_no_tokens);
}

std::string label_json(const Value& label, LabelKind kind, const Context& context) {
  const Classes& classes = context.dataset.classes;
  if (kind == LabelKind::index || kind == LabelKind::name) return class_json(label, kind, classes);
  if (!is_set_of_classes(kind, context) || !label.is(Value::Kind::list)) return value_json(label);
  std::vector<std::string> items;
  for (std::int64_t at = 0; at < std::ssize(label.items); ++at) {
    const Value& item = label.items[at];
    if (kind != LabelKind::multi_hot) {
      items.push_back(class_json(item, kind, classes));
    } else if (item.number == 1) {
      items.push_back(index_json(at, classes));
    } else if (item.number != 0 || item.is_missing()) {
      return value_json(label);
    }
  }
  std::ranges::sort(items);
  return list_json(items);
}

void add_labels(const Context& context, const Sample& sample, JsonObject& line) {
  JsonObject others;
  const std::size_t count = std::min(sample.labels.size(), context.survey.labels.size());
  for (std::size_t i = 0; i < count; ++i) {
    const std::string json = label_json(sample.labels[i], context.survey.labels[i].kind, context);
    if (i > 0) others.raw(sample.labels[i].key, json);
    if (i == 0 && json != "null") line.raw("label", json);
  }
  if (count > 1) line.raw("other_labels", others.json());
}

void add_texts(const Sample& sample, JsonObject& line) {
  std::vector<std::string> texts;
  for (const Value& text : sample.texts) {
    if (text.is_text()) texts.push_back(json_quote(text.text));
    if (!text.is_text() && !text.is_missing() && !text.is(Value::Kind::list)) texts.push_back(value_json(text));
    if (!text.is(Value::Kind::list)) continue;
    for (const Value& item : text.items) texts.push_back(value_json(item));
  }
  if (!texts.empty()) line.raw("text", texts.size() == 1 ? texts.front() : list_json(texts));
}

/// The size that the numbers of a box in pixels refer to. The record knows it even if the image cannot be read.
std::pair<double, double> size_for_boxes(const Sample& sample, BoxFormat format) {
  const ImageFile* image = sample.main_image();
  if (!is_in_pixels(format)) return {1, 1};
  if (sample.declared_width > 0 && sample.declared_height > 0) return {sample.declared_width, sample.declared_height};
  if (image == nullptr || !image->has_size()) return {1, 1};
  const image::Facts& facts = image->facts;
  return facts.orientation >= 5 ? std::pair(facts.height, facts.width) : std::pair(facts.width, facts.height);
}

std::string box_json(const Annotation& annotation, BoxFormat format, std::pair<double, double> size) {
  if (annotation.box.empty() && annotation.polygons.empty()) return "null";
  const auto around = [](const Polygon& shape) { return Corners{shape.left, shape.top, shape.right, shape.bottom}; };
  const Corners box = annotation.box.empty() ? around(annotation.polygons.front()) : corners_of(annotation.box, format);
  const auto fraction = [](double position, double side) {
    return number_json(std::round(position / side * 1e5) / 1e5 + 0.0);
  };
  const auto [width, height] = size;
  return list_json(
      {fraction(box.left, width), fraction(box.top, height), fraction(box.right, width), fraction(box.bottom, height)});
}

void add_boxes(const Context& context, const Sample& sample, JsonObject& line) {
  if (sample.annotations.empty()) return;
  const BoxFormat format = context.survey.boxes.format;
  const auto size = size_for_boxes(sample, format);
  std::vector<std::string> boxes;
  std::vector<std::string> classes;
  for (const Annotation& annotation : sample.annotations) {
    boxes.push_back(box_json(annotation, format, size));
    classes.push_back(class_json(annotation.category, context.survey.categories.kind, context.dataset.classes));
  }
  line.list("boxes", boxes).list("box_labels", classes);
}

/// Covers the targets that are too long to write: polygons, keypoints and conversations. It is 0 if there are none.
std::uint64_t hash_of_details(const Sample& sample) {
  std::uint64_t hash = 0;
  for (const Utterance& turn : sample.conversation) {
    hash = hash64(turn.role, hash);
    for (const Span part : turn.parts) {
      const Value said = parse_json(escape_controls(part.of(sample.record))).value;
      // A block may hold the path of its image, which is no label.
      hash = hash64(said.is(Value::Kind::object) ? said["type"].text + said["text"].text : said.text, hash);
    }
  }
  for (const Grounding& grounding : sample.groundings) hash = hash64(wire::encode(grounding.numbers), hash);
  for (const Annotation& annotation : sample.annotations) {
    std::uint64_t of_object = annotation.rle_hash;
    for (const Polygon& polygon : annotation.polygons) of_object += polygon.hash;
    // A sum does not depend on the order of the objects.
    hash += annotation.keypoints.empty() ? of_object : hash64(wire::encode(annotation.keypoints), of_object);
  }
  return hash;
}

}  // namespace

void add_targets(const Context& context, const Sample& sample, JsonObject& line) {
  add_labels(context, sample, line);
  add_texts(sample, line);
  add_boxes(context, sample, line);
  if (const auto mask = std::ranges::find_if(sample.images, &ImageFile::is_mask); mask != sample.images.end())
    line.text("mask", mask->path).text("mask_content", to_hex(sample.content_digest(true)));
  if (const std::uint64_t details = hash_of_details(sample); details != 0) line.text("details", to_hex(details));
}

bool holds_classes(const Context& context) {
  if (context.survey.labels.empty()) return false;
  const LabelKind kind = context.survey.labels.front().kind;
  return kind == LabelKind::index || kind == LabelKind::name || kind == LabelKind::flag ||
         is_set_of_classes(kind, context);
}

}  // namespace datavet
