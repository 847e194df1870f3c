#include "layout/formats/via/via.hpp"

#include <deque>

#include "base/hash.hpp"
#include "base/parse/json.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "layout/engine/annotations.hpp"
#include "layout/engine/indexed.hpp"
#include "layout/engine/locate.hpp"
#include "layout/engine/pairing.hpp"

namespace datavet {
namespace {

/// A file, and the place of each image's member in it.
struct ViaExport {
  struct Member {
    Span whole;  ///< From its key on.
    std::uint32_t value_begin = 0;
    std::uint64_t line = 0;
  };

  ViaExport(const Source& source, const std::string& path, const std::string& encoding) {
    constexpr std::size_t most_bytes = 1 << 30;
    text = read_text(source.open(path), most_bytes, encoding).utf8;
    // A project has its settings before the images.
    const std::size_t of_project = text.find("\"_via_img_metadata\"");
    const std::size_t begin = std::min(text.find('{', of_project == std::string::npos ? 0 : of_project), text.size());
    std::size_t end = begin + 1;
    std::uint64_t line = 1;
    for (JsonMembers images(std::string_view(text).substr(begin)); images.next(); end = members.back().whole.end) {
      const std::size_t key = images.key.data() - 1 - text.data();
      // In a project, other members follow the object of the images.
      if (!members.empty() && trim(std::string_view(text).substr(end, key - end)).starts_with('}')) break;
      const std::size_t counted_to = members.empty() ? 0 : members.back().whole.begin;
      line += std::count(text.data() + counted_to, text.data() + key, '\n');
      members.push_back(
          {span_between(key, begin + images.value.end), static_cast<std::uint32_t>(begin + images.value.begin), line});
    }
    is_whole =
        trim(std::string_view(text).substr(std::min(end, text.size()))).starts_with('}') && trim(text).ends_with('}');
  }

  [[nodiscard]] std::string_view value_of(const Member& member) const {
    return Span{member.value_begin, member.whole.end}.of(text);
  }

  std::string text;
  std::vector<Member> members;
  bool is_whole = false;
};

class ViaFile : public IndexFile {
 public:
  ViaFile(const FileTree& tree, const IndexEntry& entry, const std::string& fallback_encoding)
      : IndexFile(tree, entry, fallback_encoding), content(source, absolute, encoding) {
    separator = Separator::comma;
    is_whole = content.is_whole;
  }

  const ViaExport content;
};

void read_region_shape(const Value& shape, Annotation& annotation, Sample& sample) {
  const std::string& kind = shape["name"].text;
  if (kind == "rect") {
    read_box({shape["x"], shape["y"], shape["width"], shape["height"]}, {"x", "y", "width", "height"}, annotation,
             sample);
    return;
  }
  const std::vector<Value>& xs = shape["all_points_x"].items;
  const std::vector<Value>& ys = shape["all_points_y"].items;
  if (xs.size() != ys.size()) {
    report_malformed_annotation(
        sample, annotation,
        fmt::format("the region has {} for x and {} for y", counted(xs.size(), "value"), ys.size()));
    return;
  }
  std::vector<Value> numbers;
  for (std::size_t i = 0; i < xs.size(); ++i) numbers.insert(numbers.end(), {xs[i], ys[i]});
  // Of a circle, an ellipse or a point, only the centre is checked.
  if (!shape["cx"].is_missing()) numbers = {shape["cx"], shape["cy"]};
  read_polygon(numbers, 1, annotation, sample);
  for (Polygon& polygon : annotation.polygons) polygon.is_outline = kind == "polygon";
}

class ViaLayout : public IndexedLayout {
 public:
  ViaLayout(Reading reading, const Location& location) : IndexedLayout(std::move(reading), location.settings) {
    has_pieces_in_order = true;
    for (const IndexEntry& index : indexes) {
      const ViaFile& file = files_.emplace_back(*tree, index, encoding);
      files.push_back(&file);
      sample_counts.push_back(file.content.members.size());
      if (!file.is_whole) report_malformed_label_file(findings, "it is truncated, or is not valid JSON").at(file.path);
    }
  }

  void complete(Sample& sample) const override {
    const ViaFile& file = files_[sample.origin.part];
    const ViaExport::Member& member = file.content.members[sample.origin.position];
    sample.origin.kind = Origin::Kind::record;
    sample.origin.source = file.path;
    sample.origin.line = member.line;
    sample.split = file.split;
    sample.syntax = Syntax::json;
    add_piece(member.whole.of(file.content.text), member.whole.begin, sample);
    ParsedJson json = parse_json(file.content.value_of(member));
    move_spans(json.value, member.value_begin - member.whole.begin);
    sample.broken = !json.error.empty() || !json.value["filename"].is_text();
    if (sample.broken) {
      report_malformed_annotation(
          sample, "the image cannot be read: " + (json.error.empty() ? "it has no filename" : json.error));
      return;
    }
    locate(*tree, file.base_dir, json.value["filename"], "filename", sample);
    const Value& regions = json.value["regions"];
    for (const Value& region : regions.items) {
      Annotation annotation{.field = fmt::format("regions[{}]", sample.annotations.size())};
      // In version 1 the regions are the members of an object, whose keys a removal would leave behind.
      if (regions.is(Value::Kind::list)) annotation.parts = {region.span};
      // The user names the attributes, so only a single one is sure to be the class.
      const std::vector<Value>& attributes = region["region_attributes"].items;
      if (attributes.size() == 1 && attributes.front().is_text() && !trim(attributes.front().text).empty())
        annotation.category = class_named(attributes.front());
      read_region_shape(region["shape_attributes"], annotation, sample);
      sample.annotations.push_back(std::move(annotation));
    }
  }

 private:
  std::deque<ViaFile> files_;
};

}  // namespace

std::optional<Reading> detect_via(Location& location) {
  auto reading = reading_of_json_files(location, "via", [&](const FileTree& tree, const IndexEntry& file) {
    constexpr std::size_t enough = 200;
    const ViaExport content(tree.source(), tree.absolute(file.path), location.settings.encoding);
    std::vector<std::string> names;
    for (const ViaExport::Member& member : std::span(content.members).first(std::min(enough, content.members.size())))
      names.push_back(parse_json(content.value_of(member)).value["filename"].text);
    return names;
  });
  if (reading) reading->dataset.box_format = BoxFormat::xywh;
  return reading;
}

std::unique_ptr<Layout> open_via(Reading reading, Location& location) {
  return std::make_unique<ViaLayout>(std::move(reading), location);
}

}  // namespace datavet
