#include "output/report/html.hpp"

#include "base/base64.hpp"
#include "base/json_text.hpp"
#include "base/path.hpp"
#include "output/next_step.hpp"
#include "output/records.hpp"
#include "output/text_report.hpp"

namespace datavet {
namespace {

// With the page itself and the statistics, these come to less than 10 MB.
constexpr std::size_t thumbnail_bytes = 5'000'000;
constexpr std::size_t finding_bytes = 1'600'000;
constexpr std::size_t example_bytes = 600'000;
constexpr std::size_t group_bytes = 800'000;
constexpr std::size_t statistics_bytes = 500'000;

std::string_view page_file(std::string_view name) {
  static const std::map<std::string_view, std::string_view> files{
#include "page.inc"
  };
  return files.at(name);
}

/// Escapes '<', so that the JSON cannot close the script element that holds it.
std::string escape_for_script(std::string_view json) { return replace_all(json, "<", "\\u003c"); }

/// Subtracts the item's escaped size from the budget `left`. After one item fails, all fail, so a list has no gaps.
bool fits(std::string_view item, std::size_t& left) {
  const std::size_t size = item.size() + 5 * std::ranges::count(item, '<') + 2;
  left = size <= left ? left - size : 0;
  return left > 0;
}

std::vector<std::string> thumbnails_json(const Gallery& gallery) {
  std::vector<std::string> items;
  std::size_t left = thumbnail_bytes;
  for (const Thumbnail& thumbnail : gallery.thumbnails) {
    std::string item = thumbnail_json(thumbnail);
    if (!fits(item, left)) break;
    items.push_back(std::move(item));
  }
  return items;
}

std::vector<std::string> turns_json(const Scene& scene) {
  std::vector<std::string> turns;
  turns.reserve(scene.conversation.size());
  for (const ShownTurn& turn : scene.conversation)
    turns.push_back(JsonObject()
                        .text("role", shown_in_page(turn.role))
                        .text("text", shown_in_page(replace_all(turn.text, "\n", " ")))
                        .json());
  return turns;
}

void add_scene(JsonObject& object, const Scene& scene, const Gallery& gallery) {
  std::vector<std::string> images;
  for (const Thumbnail& thumbnail : scene.images) {
    if (const auto image = gallery.find(thumbnail.content)) images.push_back(std::to_string(*image));
  }
  object.list("pictures", images);
  if (!scene.conversation.empty()) object.list("conversation", turns_json(scene));
  if (!scene.conversation.empty() || scene.images.empty() || !gallery.find(scene.images.front().content)) return;
  object.raw("picture", images.front()).text_if_any("caption", shown_in_page(scene.caption));
  const auto mask = scene.mask ? gallery.find(scene.mask->content, true) : std::nullopt;
  if (mask) object.value("mask", *mask);
  std::vector<std::string> boxes;
  boxes.reserve(scene.outlines.size());
  for (const Outline& outline : scene.outlines) boxes.push_back(outline_json(outline));
  object.list("boxes", boxes);
}

std::vector<std::string> examples_json(const Gallery& gallery) {
  std::vector<std::string> items;
  std::size_t left = example_bytes;
  for (const ShownSample* example : gallery.examples) {
    const Scene& scene = example->scene;
    JsonObject object;
    object.text("path", shown_in_page(scene.images.front().ref.path)).text_if_any("split", scene.split);
    std::vector<std::string> bars;
    bars.reserve(example->bars.size());
    for (const auto& [chart, key] : example->bars) bars.push_back(fmt::format("[\"{}\", {}]", chart, json_quote(key)));
    add_scene(object.text_if_any("label", shown_in_page(example->label)).list("bars", bars), scene, gallery);
    if (!fits(object.json(), left)) break;
    items.push_back(object.json());
  }
  return items;
}

std::string rule_json(const RuleCount& rule, const Dataset& dataset, const Gallery& gallery, std::size_t left) {
  // Dropping is a cure for a flaw in the picture or its caption. The sample of an error is left out anyway.
  const Topic topic = rule.rule->topic;
  const bool is_flaw = topic == Topic::images || topic == Topic::quality || topic == Topic::text;
  const bool can_drop = is_flaw && rule.severity != Severity::error && !dataset.is_traced;
  const std::string cure = hint_of(rule.examples.front());
  std::vector<std::string> findings;
  for (const Finding& finding : rule.examples) {
    JsonObject object;
    object.text("what", shown_in_page(finding.what)).text_if_any("place", shown_in_page(place_of(finding)));
    if (finding.path != finding.source) object.text_if_any("path", shown_in_page(finding.path));
    if (hint_of(finding) != cure) object.text("hint", shown_in_page(hint_of(finding)));
    if (finding.repaired) object.value("repaired", true);
    object.text_if_any("command", shown_in_page(finding.traced.command));
    if (const Scene* scene = gallery.scene(*rule.rule, findings.size())) {
      add_scene(object, *scene, gallery);
      if (can_drop && scene->images.size() == 1)
        object.raw("identity",
                   identity_json(scene->images.front().ref.path, scene->split, scene->images.front().content));
    }
    if (!fits(object.json(), left)) break;
    findings.push_back(object.json());
  }
  JsonObject object;
  object.text("id", rule.rule->id).text("severity", name(rule.severity)).value("count", rule.count);
  object.value("is_guess", rule.rule->is_guess)
      .value("repaired", rule.repaired)
      .value("of_samples", rule.of_samples)
      .text("finds", rule.rule->finds);
  object.text("effect", shown_in_page(dataset.profile.effect(*rule.rule))).text("cure", shown_in_page(cure));
  return object.list("findings", findings).json();
}

std::vector<std::string> groups_json(const Gallery& gallery) {
  std::vector<std::string> groups;
  std::size_t left = group_bytes;
  for (const DuplicateGroup* group : gallery.groups) {
    std::vector<std::string> copies;
    for (const Copy& copy : Gallery::shown_copies(*group)) {
      JsonObject object;
      object.text("path", shown_in_page(copy.path))
          .text_if_any("split", shown_in_page(copy.split))
          .text_if_any("label", shown_in_page(copy.label));
      object.text_if_any("caption", shown_in_page(gallery.caption(copy)));
      object.raw("identity", identity_json(copy.path, copy.split, copy.content));
      if (const auto image = gallery.find(copy.content)) object.value("picture", *image);
      copies.push_back(object.value("width", copy.width).value("height", copy.height).json());
    }
    JsonObject object;
    object.value("size", group->copies.size()).value("exact", group->is_exact).list("copies", copies);
    object.value("crosses_splits", group->crosses_splits).value("crosses_labels", group->crosses_labels);
    if (!fits(object.json(), left)) break;
    groups.push_back(object.json());
  }
  return groups;
}

std::vector<std::string> all_shown(std::vector<std::string> texts) {
  for (std::string& text : texts) text = shown_in_page(text);
  return texts;
}

std::string section_json(const Section& section) {
  JsonObject object;
  object.text("name", section.name).texts("lines", all_shown(section.lines));
  if (!section.pictures.empty()) object.raw("pictures", section.pictures);
  return object.json();
}

std::string page_with(std::string_view name, std::string_view results) {
  std::string page(page_file(name));
  for (const std::string_view part :
       {"report.css", "elements.js", "changes.js", "review.js", "charts.js", "samples.js", "report.js"})
    page = replace_all(page, fmt::format("/* {} */", part), page_file(part));
  // Insert the results last, so that text in them is never mistaken for a placeholder.
  return replace_all(page, "/* results */", escape_for_script(results));
}

std::string results_json(const std::string& way_to_files, const Summary& summary, const Statistics& statistics,
                         const Gallery& gallery, const Review& review) {
  const Dataset& dataset = summary.dataset;

  std::vector<std::string> rules;
  rules.reserve(summary.rules.size());
  for (const RuleCount& rule : summary.rules)
    rules.push_back(rule_json(rule, dataset, gallery, finding_bytes / summary.rules.size()));
  std::vector<std::string> sections;
  for (const Section& section : summary.sections) {
    if (!section.lines.empty()) sections.push_back(section_json(section));
  }
  constexpr std::size_t charted_classes = 40;
  const std::string splits = statistics.json(charted_classes);
  std::size_t left = statistics_bytes;

  JsonObject object;
  object.text("version", DATAVET_VERSION).text("name", shown_in_page(name_of(dataset.root)));
  object.text("way_to_files", way_to_files).text("path", summary.fix_path).text("layout", dataset.layout);
  object.text("flags", summary.fix_flags).text("command_to_fix", command_to_fix(summary));
  object.text("profile", shown_in_page(dataset.profile.name)).texts("traits", all_shown(traits_of(summary)));
  object.value("passed", summary.passed).value("clean_is_fit", summary.clean_is_fit).value("samples", summary.samples);
  object.value("kept", summary.kept).value("repaired", summary.repaired).value("quarantined", summary.quarantined);
  object.value("pictures_only", summary.coverage.is_images_only());
  object.value("damaged", summary.damaged_images).texts("remarks", all_shown(remarks_on(summary)));
  object.list("sections", sections).list("rules", rules).raw("statistics", fits(splits, left) ? splits : "{}");
  object.raw("review", review.json(gallery));
  object.list("examples", examples_json(gallery));
  object.value("group_count", gallery.groups.size()).list("groups", groups_json(gallery));
  // The browser keeps decisions under this, so those about an earlier state of the dataset do not come back.
  object.text("id", to_hex(digest_of(dataset.root + object.json())));
  return object.list("thumbnails", thumbnails_json(gallery)).json();
}

}  // namespace

std::string html_report(const std::string& way_to_files, const Summary& summary, const Statistics& statistics,
                        const Gallery& gallery, const Review& review) {
  return page_with("report.html", results_json(way_to_files, summary, statistics, gallery, review));
}

std::string html_comparison(std::string_view title, const Section& changes) {
  return page_with("diff.html",
                   JsonObject().text("title", shown_in_page(title)).raw("changes", section_json(changes)).json());
}

std::string shown_in_page(std::string_view text, std::size_t most_bytes) {
  std::size_t size = std::min(text.size(), most_bytes);
  while (size > 0 && size < text.size() && (text[size] & 0xc0) == 0x80) --size;
  return printable(text.substr(0, size)) + (size < text.size() ? "…" : "");
}

std::string thumbnail_json(const Thumbnail& thumbnail) {
  return fmt::format(R"("data:image/{};base64,{}")", thumbnail.is_mask ? "png" : "jpeg", to_base64(thumbnail.bytes));
}

std::string outline_json(const Outline& outline) {
  constexpr std::size_t longest_label = 40;
  const Corners& box = outline.corners;
  return fmt::format("[{:.4g}, {:.4g}, {:.4g}, {:.4g}, {}, {}]", box.left, box.top, box.right, box.bottom,
                     outline.is_at_fault, json_quote(shown_in_page(outline.label, longest_label)));
}

}  // namespace datavet
