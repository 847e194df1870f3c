#include "layout/formats/coco/coco_file.hpp"

#include <numeric>

#include "base/text.hpp"
#include "layout/engine/text_faults.hpp"
#include "model/splits.hpp"

namespace datavet::coco {

const Rule id_rule{{
    .id = "coco-id",
    .topic = Topic::coco,
    .severity = Severity::error,
    .finds = "An image id or annotation id that is missing, is a string, or is used twice.",
    .effect = "pycocotools crashes, or silently gives an image the annotations of another image.",
    .cure = "Give each image and annotation a unique integer id. The copy in clean/ has the ids corrected where the "
            "right value is certain.",
}};

namespace {

const Rule broken_file{{
    .id = "coco-file",
    .topic = Topic::coco,
    .severity = Severity::error,
    .finds = "A COCO file that is not valid JSON, has no images or no annotations, or has objects but no categories.",
    .effect = "pycocotools crashes when it loads or evaluates the file, or finds nothing to train on.",
    .cure = "Export or copy the file again.",
}};

const Rule unknown_image{{
    .id = "coco-unknown-image",
    .topic = Topic::coco,
    .severity = Severity::error,
    .finds = "An annotation whose image_id does not match any image.",
    .effect = "The annotation is silently lost, and evaluation can crash on it.",
    .cure = "Correct the image_id or remove the annotation. The copy in clean/ leaves the annotation out.",
}};

void tie_annotations(CocoFile& file, Findings& findings) {
  const Index& index = file.index;
  std::unordered_map<std::int64_t, std::uint32_t> positions;
  for (std::uint32_t i = 0; i < index.images.size(); ++i) {
    if (index.images[i].id.form == Id::Form::absent) continue;
    const auto [first, is_new] = positions.try_emplace(index.images[i].id.number, i);
    if (!is_new) file.rivals.insert({{i, first->second}, {first->second, i}});
  }
  std::vector<std::uint32_t> owners(index.annotations.size());
  file.first_annotation.assign(index.images.size() + 2, 0);
  for (std::uint32_t i = 0; i < index.annotations.size(); ++i) {
    const Record& annotation = index.annotations[i];
    const auto owner =
        annotation.image.form == Id::Form::absent ? positions.end() : positions.find(annotation.image.number);
    owners[i] = owner == positions.end() ? index.images.size() : owner->second;
    ++file.first_annotation[owners[i] + 1];
    if (owner != positions.end() || !index.fault.empty()) continue;
    file.strays.push_back(i);
    const bool has_number =
        annotation.image.form == Id::Form::integer || annotation.image.form == Id::Form::quoted_integer;
    report(findings, unknown_image, "the annotation's image_id{} does not match any image",
           has_number ? fmt::format(", {},", annotation.image.number) : "")
        .at(file.path, annotation.line)
        .in(fmt::format("annotations[{}]", i))
        .mark_repaired();
  }
  std::partial_sum(file.first_annotation.begin(), file.first_annotation.end(), file.first_annotation.begin());
  file.by_image.resize(owners.size());
  std::vector<std::uint32_t> next = file.first_annotation;
  for (std::uint32_t i = 0; i < owners.size(); ++i) {
    std::uint32_t& slot = next[owners[i]];
    file.by_image[slot] = i;
    ++slot;
  }
}

void choose_new_ids(CocoFile& file) {
  const auto& annotations = file.index.annotations;
  std::vector<std::pair<std::int64_t, std::uint32_t>> ids;
  std::vector<std::uint32_t> wanting;
  for (std::uint32_t i = 0; i < annotations.size(); ++i) {
    if (annotations[i].id.form == Id::Form::integer && annotations[i].id.number != 0) {
      ids.emplace_back(annotations[i].id.number, i);
    } else {
      wanting.push_back(i);
    }
  }
  std::ranges::sort(ids);
  for (std::size_t i = 1; i < ids.size(); ++i) {
    if (ids[i].first == ids[i - 1].first) wanting.push_back(ids[i].second);
  }
  std::ranges::sort(wanting);
  // Use the lowest free ids, because counting up from the highest id could overflow.
  std::int64_t next = 0;
  for (const std::uint32_t annotation : wanting) {
    ++next;
    while (std::ranges::binary_search(ids, next, {}, &std::pair<std::int64_t, std::uint32_t>::first)) ++next;
    file.new_ids[annotation] = next;
  }
}

}  // namespace

CocoFile::CocoFile(const FileTree& tree, IndexEntry entry, Index indexed, const Settings& settings, Findings& findings)
    : IndexFile(tree, std::move(entry), settings.encoding), index(std::move(indexed)) {
  separator = Separator::comma;
  is_whole = index.fault.empty();
  has_captions = 2 * index.with_captions > index.annotations.size();
  const auto is_usual = [&](std::uint64_t count) { return count > 0 && 2 * count >= index.annotations.size(); };
  needs_shapes = settings.task == Task::unknown ? is_usual(index.with_shapes) : settings.task == Task::segmentation;
  needs_keypoints = (settings.task == Task::unknown || settings.task == Task::pose) && is_usual(index.with_points);
  boxes_only = settings.task == Task::detection;
  const auto has_zero = [](const Record& record) {
    return record.id.form == Id::Form::integer && record.id.number == 0;
  };
  first_zero = std::ranges::find_if(index.annotations, has_zero) - index.annotations.begin();
  for (const Value& category : index.categories.items) {
    if (!category["keypoints"].items.empty())
      keypoint_counts[category["id"].integer] = category["keypoints"].items.size();
  }
  report_encoding(findings, index.encoding, path);
  if (!index.fault.empty()) {
    report(findings, broken_file, "the file is not valid COCO JSON: {}", index.fault)
        .at(path, index.fault_line)
        .known_by_place();
  } else if (index.images.empty()) {
    // Exporters write a file for the test split even if that split has no images.
    if (split != "test") report(findings, broken_file, "the file has no images").at(path);
  } else if (!index.has_annotations && (split == "train" || split == "validation")) {
    report(findings, broken_file, "the file has no key named annotations").at(path);
  } else if (index.categories.items.empty() && !has_captions && !index.annotations.empty()) {
    report(findings, broken_file, "the file has no categories")
        .at(path)
        .advise("Add a list of categories, each with its id and name.");
  }
  if (const auto text = std::ranges::find(index.images, Id::Form::text, [](const Record& r) { return r.id.form; });
      text != index.images.end()) {
    report(findings, id_rule, "the image ids are text, not integers").at(path, text->line);
  }
  tie_annotations(*this, findings);
  choose_new_ids(*this);
}

std::vector<RecordChange> CocoFile::own_changes(const FileVerdict& verdict) const {
  std::vector<RecordChange> changes;
  if (!verdict.repairs(unknown_image)) return changes;
  for (const std::uint32_t stray : strays)
    changes.push_back({index.annotations[stray].offset, index.annotations[stray].size, true});
  return changes;
}

CocoContents CocoFile::contents() const {
  return {.path = path,
          .split = split,
          .is_whole = index.fault.empty(),
          .has_annotations_key = index.has_annotations,
          .has_keypoints = index.with_points > 0,
          .images = index.images.size(),
          .images_without_size = index.without_size,
          .first_line_without_size = index.first_line_without_size,
          .captions = has_captions ? index.annotations.size() : 0,
          .objects = has_captions ? 0 : index.annotations.size(),
          .use = index.use,
          .categories = index.categories.items,
          .categories_line = index.categories_line,
          .used_categories = index.used_categories};
}

}  // namespace datavet::coco
