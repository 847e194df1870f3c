#include "output/records.hpp"

#include "base/json_text.hpp"

namespace datavet {
namespace {

/// Puts each member of the outermost object on a line of its own, for people who open the file.
std::string one_member_per_line(std::string_view json) {
  std::string text;
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < json.size(); ++at) {
    const char c = json[at];
    if (in_string) {
      text += c;
      if (c == '"') in_string = false;
      if (c == '\\') {
        ++at;
        text += json[at];
      }
    } else if (c == '{' || c == '[') {
      ++depth;
      text += c;
      if (depth == 1) text += "\n  ";
    } else if (c == '}' || c == ']') {
      --depth;
      if (depth == 0) text += '\n';
      text += c;
    } else {
      text += c;
      if (c == '"') in_string = true;
      if (c == ',' && depth == 1) text += "\n ";
    }
  }
  return text + "\n";
}

std::string reading_json(const Dataset& dataset) {
  const char* basis = dataset.is_told ? "told" : "inferred";
  std::vector<std::string> doubts;
  doubts.reserve(dataset.doubts.size());
  for (const Doubt& doubt : dataset.doubts)
    doubts.push_back(JsonObject().text("reason", doubt.reason).texts("flags", doubt.flags).json());
  return JsonObject()
      .text("basis", dataset.is_traced ? "seen" : basis)
      .raw("doubts", "[" + join(doubts, ", ") + "]")
      .json();
}

}  // namespace

std::string message_of(const Finding& finding, const Profile& profile) {
  std::string message = finding.what + ". " + profile.effect(find_rule(finding.rule));
  if (message[0] >= 'a' && message[0] <= 'z' && !message.starts_with("dataset["))
    message[0] = static_cast<char>(message[0] - 'a' + 'A');
  return message;
}

std::string place_of(const Finding& finding) {
  return finding.line > 0 ? fmt::format("{}:{}", finding.source, finding.line) : finding.source;
}

std::string hint_of(const Finding& finding) {
  return finding.hint.empty() ? std::string(find_rule(finding.rule).cure) : finding.hint;
}

std::string finding_line(const Finding& finding, const Profile& profile) {
  JsonObject object;
  object.text("rule", finding.rule)
      .text("severity", name(finding.severity))
      .text("message", message_of(finding, profile));
  object.text("hint", hint_of(finding)).value("repaired", finding.repaired).text_if_any("source", finding.source);
  if (finding.line > 0) object.value("line", finding.line);
  const TracedPlace& traced = finding.traced;
  if (traced.loader > 0) object.value("loader", traced.loader);
  if (traced.has_index) object.value("index", traced.index);
  if (traced.has_index || !traced.opened.empty()) object.texts("opened", traced.opened);
  object.text_if_any("command", traced.command);
  return object.text_if_any("path", finding.path)
      .text_if_any("field", finding.field)
      .text_if_any("other", finding.other)
      .line();
}

std::string group_line(const DuplicateGroup& group) {
  const auto all = [&](std::string Copy::*member) {
    std::vector<std::string> texts;
    texts.reserve(group.copies.size());
    for (const Copy& copy : group.copies) texts.push_back((copy.*member).empty() ? "null" : json_quote(copy.*member));
    return texts;
  };
  return JsonObject()
      .list("paths", all(&Copy::path))
      .text("kind", group.is_exact ? "exact" : "near")
      .value("crosses_splits", group.crosses_splits)
      .value("crosses_labels", group.crosses_labels)
      .list("splits", all(&Copy::split))
      .list("labels", all(&Copy::label))
      .line();
}

std::string skip_line(const Sample& sample, std::uint64_t position) {
  const bool is_traced = sample.origin.kind == Origin::Kind::traced;
  std::vector<std::string> images;
  images.reserve(sample.images.size());
  for (const ImageFile& image : sample.images) {
    if (!image.is_mask && !(image.is_embedded_copy && is_traced)) images.push_back(image.path);
  }
  JsonObject object;
  if (is_traced) object.value("loader", sample.origin.part);
  return object.text("split", sample.split.empty() ? "all" : sample.split)
      .value("index", is_traced ? sample.origin.position : position)
      .text("source", sample.origin.source)
      .text("key", sample.origin.key)
      .texts("images", images)
      .line();
}

std::string quarantine_line(const Sample& sample, const Verdict& verdict) {
  std::vector<std::string> rules;
  for (const Finding& finding : verdict.findings) {
    if (finding.severity == Severity::error && std::ranges::count(rules, finding.rule) == 0)
      rules.push_back(finding.rule);
  }
  const auto text_or_null = [](const std::string& text) { return text.empty() ? "null" : json_quote(text); };
  return JsonObject()
      .raw("source", text_or_null(sample.origin.source))
      .raw("line", sample.origin.line > 0 ? std::to_string(sample.origin.line) : "null")
      .raw("path", text_or_null(sample.images.empty() ? "" : sample.images.front().path))
      .texts("rules", rules)
      .text("record", sample.record)
      .line();
}

std::string summary_json(const Summary& summary) {
  JsonObject findings;
  JsonObject severities;
  for (const RuleCount& rule : summary.rules) {
    findings.value(rule.rule->id, rule.count);
    severities.text(rule.rule->id, name(rule.severity));
  }
  JsonObject splits;
  for (const SplitSize& split : summary.splits) {
    splits.raw(split.name.empty() ? "all" : split.name,
               JsonObject().value("samples", split.samples).value("kept", split.kept).json());
  }
  const Dataset& dataset = summary.dataset;
  JsonObject object;
  object.value("format_version", summary_format_version)
      .text("datavet_version", DATAVET_VERSION)
      .value("passed", summary.passed);
  object.text("layout", dataset.layout)
      .text("profile", dataset.profile.name)
      .text("root", dataset.root)
      .text("out", summary.out);
  object.value("samples", summary.samples).value("kept", summary.kept).value("quarantined", summary.quarantined);
  object.value("repaired", summary.repaired).value("clean_is_fit", summary.clean_is_fit);
  object.value("errors", summary.count(Severity::error)).value("warnings", summary.count(Severity::warning));
  object.value("notes", summary.count(Severity::note))
      .raw("findings", findings.json())
      .raw("severities", severities.json());
  object.raw("num_classes", dataset.classes.count ? std::to_string(*dataset.classes.count) : "null");
  std::vector<std::string> names = dataset.classes.names;
  for (const auto& [id, category] : dataset.classes.by_id) names.push_back(category.name);
  object.texts("classes", names).raw("splits", splits.json()).texts("skipped_rules", summary.skipped_rules);
  object.raw("reading", reading_json(dataset));
  const Coverage& coverage = summary.coverage;
  object.raw("coverage", JsonObject()
                             .texts("checked", coverage.checked)
                             .texts("unread", coverage.unread)
                             .value("unread_count", coverage.unread_count)
                             .json());
  for (const Section& section : summary.sections) object.raw(section.name, section.json);
  const Timings& timings = summary.timings;
  object.raw("cache", JsonObject()
                          .value("unchanged", timings.by_identity)
                          .value("same_content", timings.by_content)
                          .value("probed", timings.probed)
                          .value("parts_reused", timings.parts_reused)
                          .json());
  return one_member_per_line(object.raw("seconds", fmt::format("{:.3f}", summary.seconds)).json());
}

}  // namespace datavet
