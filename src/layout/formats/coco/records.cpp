#include <cmath>

#include "base/parse/json.hpp"
#include "base/text.hpp"
#include "layout/engine/annotations.hpp"
#include "layout/engine/text_faults.hpp"
#include "layout/formats/coco/coco_file.hpp"
#include "layout/formats/coco/coco_trainers.hpp"

namespace datavet::coco {
namespace {

using Kind = Value::Kind;

const Rule bad_shape{{
    .id = "coco-segmentation",
    .topic = Topic::coco,
    .severity = Severity::error,
    .finds = "An RLE mask whose runs do not match its size. If most objects have masks, also a segmentation that is "
             "empty, is a flat list of numbers, or starts with a polygon of only two points.",
    .effect = "Decoding the mask crashes, or silently gives a wrong mask.",
    .cure = "Correct the segmentation; if you train only on boxes, pass --task detection.",
}};

/// Parses one image or annotation of the sample's record. Returns an absent value if `text` is not a valid object.
Value parse_piece(std::string_view text, std::string_view noun, Sample& sample) {
  if (report_undecodable(sample.findings, text)) return {};
  ParsedJson json = parse_json(text);
  if (json.error.empty() && !json.repeated_key.empty())
    json.error = fmt::format("it has the key {} twice", quote(json.repeated_key));
  if (json.error.empty() && !json.value.is(Kind::object))
    json.error = fmt::format("it is {}", describe(json.value.kind));
  if (json.error.empty()) return std::move(json.value);
  report_malformed_annotation(sample, fmt::format("the {} cannot be read: {}", noun, json.error));
  return {};
}

/// Reads the polygons, and parses the rest with a 0 in their place.
Value parse_annotation(Span piece, Annotation& annotation, Sample& sample) {
  const std::string_view text = piece.of(sample.record);
  Span cut;
  for (JsonMembers members(text); text[0] == '{' && cut.empty() && members.next();) {
    if (members.key == "segmentation" && read_polygons(members.value.of(text), annotation)) cut = members.value;
  }
  const std::string rest = cut.empty() ? "" : fmt::format("{}0{}", text.substr(0, cut.begin), text.substr(cut.end));
  Value value = parse_piece(cut.empty() ? text : rest, "annotation", sample);
  for (Value& member : value.items) {
    const bool follows_cut = !cut.empty() && member.span.begin > cut.begin;
    const std::uint32_t removed = follows_cut ? cut.end - cut.begin - 1 : 0;
    move_spans(member, piece.begin + removed);
  }
  value.span = piece;
  return value;
}

class AnnotationReader {
 public:
  AnnotationReader(const CocoFile& file, std::uint32_t position, Span piece, Sample& sample)
      : file_(file), position_(position), piece_(piece), sample_(sample) {}

  void read(bool renumber_zero) {
    const std::size_t first = sample_.findings.size();
    annotation_ = {.field = fmt::format("annotations[{}]", position_),
                   .line = file_.index.annotations[position_].line,
                   .parts = {piece_}};
    value_ = parse_annotation(piece_, annotation_, sample_);
    if (!value_.is_missing()) {
      check_ids(renumber_zero);
      if (file_.has_captions) {
        read_caption();
      } else {
        read_object();
      }
    }
    for (std::size_t i = first; i < sample_.findings.size(); ++i)
      sample_.findings[i].in(annotation_.field).line = annotation_.line;
    if (!file_.has_captions) sample_.annotations.push_back(std::move(annotation_));
  }

 private:
  void check_ids(bool renumber_zero) {
    const Record& record = file_.index.annotations[position_];
    if (record.image.form == Id::Form::quoted_integer) {
      repair_member(report(sample_.findings, id_rule, "the image_id is {}, a string", show(value_["image_id"])), value_,
                    "image_id", std::to_string(record.image.number));
    }
    const auto new_id = file_.new_ids.find(position_);
    if (new_id == file_.new_ids.end()) return;
    const bool is_integer = record.id.form == Id::Form::integer;
    if (is_integer && record.id.number == 0 && position_ == file_.first_zero) {
      Finding* finding = check_coco_id_zero(value_, sample_.findings);
      if (finding != nullptr && renumber_zero) repair_member(*finding, value_, "id", std::to_string(new_id->second));
      return;
    }
    const char* fault = ", not an integer";
    if (is_integer) fault = ", which an earlier annotation also has";
    if (record.id.form == Id::Form::absent) fault = "";
    repair_member(report(sample_.findings, id_rule, "the annotation's id is {}{}", show(value_["id"]), fault), value_,
                  "id", std::to_string(new_id->second));
  }

  void read_caption() {
    sample_.texts.push_back(value_["caption"]);
    sample_.texts.back().key = "caption";
  }

  void read_object() {
    annotation_.category = value_["category_id"];
    if (annotation_.category.is_missing()) annotation_.category.kind = Kind::null;
    read_box(value_["bbox"], annotation_, sample_);
    read_shape();
    read_keypoints();
    if (!std::isfinite(value_["area"].number))
      report_malformed_annotation(sample_, fmt::format("the area is {}", show(value_["area"])));
    const CocoDemands demands{.keypoints = file_.needs_keypoints,
                              .keypoint_count = declared_keypoints().value_or(0),
                              .reports_drops = file_.index.use.by_mmdetection};
    check_coco_object(value_, demands, sample_.findings);
  }

  [[nodiscard]] std::optional<std::size_t> declared_keypoints() const {
    const auto known = file_.keypoint_counts.find(annotation_.category.integer);
    return known == file_.keypoint_counts.end() ? std::nullopt : std::optional(known->second);
  }

  void read_shape() {
    const Value& shape = value_["segmentation"];
    std::string fault;
    if (annotation_.polygons.empty()) {
      fault = check_other_shape(shape, sample_);
      const Value& counts = shape["counts"];
      if (counts.is_text()) annotation_.rle_hash = hash64(counts.text);
      for (const Value& run : counts.items) annotation_.rle_hash = hash64(run.text, annotation_.rle_hash);
      // COCOeval reads the image's size even for an RLE, which has a size of its own.
      if (fault.empty() && file_.needs_shapes && sample_.declared_width == 0)
        fault = "the image has no width and height, which are needed to draw the mask";
    } else if (annotation_.polygons.front().numbers <= 4) {
      fault = fmt::format("the first polygon has only {}", counted(annotation_.polygons.front().numbers, "number"));
    } else if (sample_.declared_width == 0) {
      fault = "the image has no width and height, which are needed to draw the polygon";
    }
    // An annotation with zero area is dropped entirely, so its shape does not matter.
    const bool dropped = !annotation_.box.empty() && (annotation_.box[2] <= 0 || annotation_.box[3] <= 0);
    const bool matters = file_.needs_shapes || (shape.is(Kind::object) && !shape.items.empty() && !file_.boxes_only);
    if (!fault.empty() && matters && !dropped) report(sample_.findings, bad_shape, "{}", fault);
    if (!file_.needs_shapes || !fault.empty()) annotation_.polygons.clear();
  }

  void read_keypoints() {
    const auto& numbers = value_["keypoints"].items;
    if (numbers.empty()) return;
    const std::size_t expected = declared_keypoints().value_or(numbers.size() / 3);
    if (numbers.size() != 3 * expected || !std::ranges::all_of(numbers, &Value::is_number)) {
      report_malformed_annotation(sample_, fmt::format("keypoints has {}, not 3 numbers for each of {}",
                                                       counted(numbers.size(), "item"), counted(expected, "point")));
      return;
    }
    for (std::size_t at = 0; at < numbers.size(); at += 3)
      annotation_.keypoints.push_back({numbers[at].number, numbers[at + 1].number, numbers[at + 2].number});
  }

  const CocoFile& file_;
  std::uint32_t position_;
  Span piece_;
  Sample& sample_;
  Annotation annotation_;
  Value value_;
};

Span append_piece(const CocoFile& file, const Record& record, Sample& sample) {
  return add_piece(file.index.read(record.offset, record.size), record.offset, sample);
}

void check_image_id(const CocoFile& file, std::size_t position, const Value& image, Sample& sample) {
  const Id id = file.index.images[position].id;
  if (id.form == Id::Form::absent) report(sample.findings, id_rule, "the image has no id");
  if (id.form == Id::Form::quoted_integer) {
    report(sample.findings, id_rule, "the image's id is {}, a string", show(image["id"]))
        .repair(image["id"].span, std::to_string(id.number));
  }
  const auto rival = file.rivals.find(position);
  if (rival == file.rivals.end()) return;
  const Record& other = file.index.images[rival->second];
  const std::string other_name = parse_json(file.index.read(other.offset, other.size)).value["file_name"].text;
  // If the same image is listed twice, the first entry can stay.
  if (other_name == image["file_name"].text && position < rival->second) return;
  report(sample.findings, id_rule, "the image's id, {}, is also the id of {}", show(image["id"]), quote(other_name));
}

void read_image(const FileTree& tree, const CocoFile& file, std::size_t position, Span piece, Sample& sample) {
  Value image = parse_piece(piece.of(sample.record), "image", sample);
  sample.broken = image.is_missing();
  if (sample.broken) return;
  move_spans(image, piece.begin);
  if (image["file_name"].is(Kind::string) && !image["file_name"].text.empty()) {
    locate(tree, file.base_dir, image["file_name"], "file_name", sample);
  } else {
    report_malformed_annotation(sample, fmt::format("the image's file_name is {}", show(image["file_name"])));
  }
  if (!image["width"].is_missing() && !image["height"].is_missing()) {
    // An invalid size becomes -1, which matches no image, so it is reported once the real size is known.
    const auto side = [](const Value& value) {
      const std::int64_t pixels = value.whole_number().value_or(-1);
      return pixels > 0 ? pixels : -1;
    };
    sample.declared_width = side(image["width"]);
    sample.declared_height = side(image["height"]);
    for (const std::string_view key : {"width", "height"}) {
      if (!image[key].is(Kind::string) || side(image[key]) < 0 || file.has_captions) continue;
      const std::string what = fmt::format("the image's {} is {}, a string", key, show(image[key]));
      const bool draws_masks = file.needs_shapes && !file.annotations_of(position).empty();
      Finding& finding =
          draws_masks ? report(sample.findings, bad_shape, "{}", what) : report_coco_size(sample.findings, what);
      finding.advise("Write the number without quotes, or use the corrected copy in clean/.")
          .repair(image[key].span, std::to_string(side(image[key])));
    }
  }
  check_image_id(file, position, image, sample);
}

}  // namespace

void read_sample(const FileTree& tree, const CocoFile& file, std::size_t image, bool renumber_zero, Sample& sample) {
  sample.syntax = Syntax::json;
  sample.origin.source = file.path;
  sample.split = file.split;
  sample.origin.line = file.index.images[image].line;
  sample.origin.kind = Origin::Kind::record;
  sample.pieces.reserve(1 + file.annotations_of(image).size());
  sample.record = R"({"image": )";
  read_image(tree, file, image, append_piece(file, file.index.images[image], sample), sample);
  sample.record += R"(, "annotations": [)";
  for (const std::uint32_t position : file.annotations_of(image)) {
    if (sample.record.back() != '[') sample.record += ',';
    const Span piece = append_piece(file, file.index.annotations[position], sample);
    AnnotationReader(file, position, piece, sample).read(renumber_zero);
  }
  sample.record += "]}";
  if (file.has_captions && file.annotations_of(image).empty() && file.index.fault.empty()) sample.texts.emplace_back();
}

}  // namespace datavet::coco
