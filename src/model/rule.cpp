#include "model/rule.hpp"

#include <algorithm>
#include <map>

#include "base/fail.hpp"
#include "base/text.hpp"

namespace datavet {
namespace {

std::map<std::string_view, const Rule*>& registry() {
  static std::map<std::string_view, const Rule*> rules;
  return rules;
}

}  // namespace

std::string_view name(Severity severity) {
  switch (severity) {
    case Severity::off: return "off";
    case Severity::note: return "note";
    case Severity::warning: return "warning";
    case Severity::error: break;
  }
  return "error";
}

Severity parse_severity(std::string_view word) {
  for (const Severity severity : {Severity::off, Severity::note, Severity::warning, Severity::error}) {
    if (word == name(severity)) return severity;
  }
  fail("{} is not a severity; use error, warning, note or off", quote(word));
}

std::string_view name(Topic topic) {
  switch (topic) {
    case Topic::dataset: return "The whole dataset";
    case Topic::files: return "Files and paths";
    case Topic::images: return "Images";
    case Topic::labels: return "Labels";
    case Topic::boxes: return "Boxes, polygons and keypoints";
    case Topic::text: return "Captions";
    case Topic::chat: return "Conversations";
    case Topic::columns: return "Numbers and columns";
    case Topic::text_files: return "Text files";
    case Topic::manifests: return "JSONL and CSV";
    case Topic::masks: return "Masks";
    case Topic::hugging_face: return "Hugging Face";
    case Topic::folders: return "Class folders";
    case Topic::yolo: return "YOLO";
    case Topic::coco: return "COCO";
    case Topic::label_files: return "Pascal VOC, LabelMe and CVAT";
    case Topic::kohya: return "kohya";
    case Topic::duplicates: return "Duplicates";
    case Topic::quality: return "Image quality";
    case Topic::semantic: return "Guesses of a model, and decisions";
    case Topic::changes: return "What a commit changed";
    case Topic::trace: return "Your own loader";
    case Topic::smoke: return "The smoke test";
    case Topic::machine: return "The machine";
    case Topic::webdataset: break;
  }
  return "WebDataset";
}

Rule::Rule(const RuleText& text) : RuleText(text) {
  if (!registry().emplace(id, this).second) fail("two rules have the id {}", id);
}

const std::vector<const Rule*>& all_rules() {
  static const auto sorted = [] {
    std::vector<const Rule*> rules;
    for (const auto& [id, rule] : registry()) rules.push_back(rule);
    std::ranges::stable_sort(rules, {}, [](const Rule* rule) { return rule->topic; });
    return rules;
  }();
  return sorted;
}

const Rule& find_rule(std::string_view id) {
  if (const auto found = registry().find(id); found != registry().end()) return *found->second;
  std::vector<std::string> ids;
  for (const Rule* rule : all_rules()) ids.emplace_back(rule->id);
  const std::string offer = did_you_mean(id, ids);
  fail("there is no rule {}{}", quote(id), offer.empty() ? "; `datavet explain` lists them" : offer);
}

}  // namespace datavet
