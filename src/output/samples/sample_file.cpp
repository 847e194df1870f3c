#include "output/samples/sample_file.hpp"

#include "output/samples/labels.hpp"
#include "output/samples/row_hashes.hpp"

namespace datavet {
namespace {

/// The samples that show one image have the content of the copy to keep as their group. Null if there is no copy.
std::string group_json(const Duplicates& duplicates, const Sample& sample) {
  if (duplicates.places.empty()) return "null";
  auto place = duplicates.places.find(Duplicates::key_of(sample));
  for (const ImageFile& image : sample.images) {
    if (place == duplicates.places.end()) place = duplicates.places.find(Duplicates::key_of(sample, image));
  }
  if (place == duplicates.places.end()) return "null";
  return json_quote(to_hex(duplicates.groups[place->second.group].copies.front().content));
}

int channels_of(const image::Facts& facts) {
  if (facts.colour == image::Colour::cmyk) return 4;
  if (facts.colour == image::Colour::palette) return 1;
  return (facts.colour == image::Colour::rgb ? 3 : 1) + (facts.alpha ? 1 : 0);
}

/// With three decimals. A measure is never negative, and this is much quicker than formatting a double.
std::string measure_json(double measure) {
  const auto thousandths = static_cast<std::uint64_t>(std::isfinite(measure) ? std::llround(measure * 1000) : 0);
  std::string json(fmt::format_int(thousandths / 1000).c_str());
  json += '.';
  for (const std::uint64_t place : {100, 10, 1}) json += static_cast<char>('0' + thousandths / place % 10);
  return json;
}

void add_measures(const image::Facts& facts, JsonObject& line) {
  line.value("width", facts.width).value("height", facts.height).value("channels", channels_of(facts));
  line.text("format", name(facts.format));
  const image::Look& look = facts.look;
  if (!look.measured) return;
  line.raw("brightness", measure_json(0.299 * look.red.mean + 0.587 * look.green.mean + 0.114 * look.blue.mean));
  line.raw("sharpness", measure_json(look.sharpness)).raw("entropy", measure_json(look.entropy));
}

std::vector<std::string> images_json(const Sample& sample) {
  std::vector<std::string> images;
  for (const ImageFile& image : sample.images) {
    JsonObject object;
    object.text("path", image.path);
    if (image.content != Digest{}) object.text("content", to_hex(image.content));
    if (image.is_embedded()) object.value("embedded", true);
    images.push_back(object.json());
  }
  return images;
}

std::string class_indices_json(const Classes& classes) {
  JsonObject indices;
  for (const auto& [id, category] : classes.by_id) {
    if (!category.is_group) indices.value(category.name, id);
  }
  for (std::size_t index = 0; classes.by_id.empty() && index < classes.names.size(); ++index)
    indices.value(classes.names[index], index);
  return indices.json();
}

std::vector<std::string> rules_in(const Verdict& verdict) {
  std::vector<std::string> rules;
  for (const Finding& finding : verdict.findings) {
    if (std::ranges::count(rules, finding.rule) == 0) rules.push_back(finding.rule);
  }
  return rules;
}

}  // namespace

std::string SampleFile::line_of(const Sample& sample, const Verdict& verdict) const {
  constexpr std::size_t usual_size = 768;
  const ImageFile* image = sample.main_image();
  // A comparison reads a line only as far as `rules`.
  JsonObject line(usual_size);
  line.text("id", to_hex(sample.id())).text("split", sample.split.empty() ? "all" : sample.split);
  if (image != nullptr) line.text("path", image->path);
  if (const Digest content = sample.content_digest(); content != Digest{}) line.text("content", to_hex(content));
  if (image != nullptr && image->is_embedded()) line.value("embedded", true);
  line.text_if_any("key", sample.origin.key);
  add_targets(context_, sample, line);
  line.texts("rules", rules_in(verdict));

  line.value("kept", !verdict.quarantined).value("has_error", verdict.has_error());
  line.raw("copies", group_json(*context_.duplicates, sample));
  if (image != nullptr && image->has_size()) add_measures(image->facts, line);
  line.text_if_any("source", sample.origin.source);
  if (sample.origin.line > 0) line.value("line", sample.origin.line);
  if (sample.images.size() > (image == nullptr ? 0U : 1U)) line.list("images", images_json(sample));
  if (const std::string row = row_hashes(sample); !row.empty()) line.raw("row", row);
  return line.line();
}

void SampleFile::prepare(const Sample& sample, Verdict& verdict) const {
  // Only `add` gets the sample without its text.
  if (!withholds_) verdict.line = line_of(sample, verdict);
}

void SampleFile::add(const Sample& sample, const Verdict& verdict) {
  const std::string unprepared = verdict.line.empty() ? line_of(sample, verdict) : "";
  const std::string_view line = verdict.line.empty() ? unprepared : verdict.line;
  checksum_ += hash64(trim(line));
  file_.write(line);
  for (const Finding& finding : verdict.findings) severities_[finding.rule] = finding.severity;
}

void SampleFile::add_for_dataset(const Finding& finding) {
  if (finding.quiet || !is_about_data(find_rule(finding.rule))) return;
  ++findings_of_dataset_[finding.rule];
  severities_[finding.rule] = finding.severity;
}

void SampleFile::add_to_summary(Summary& summary) const {
  JsonObject severities;
  for (const auto& [rule, severity] : severities_) severities.text(rule, name(severity));
  JsonObject findings;
  for (const auto& [rule, count] : findings_of_dataset_) findings.value(rule, count);
  JsonObject object;
  object.value("format_version", format_version).text("checksum", to_hex(checksum_));
  object.value("labels_withheld", withholds_).value("labels_are_classes", holds_classes(context_));
  object.raw("class_indices", class_indices_json(summary.dataset.classes));
  object.raw("severities", severities.json()).raw("findings_of_dataset", findings.json());
  summary.sections.push_back({"samples_file", object.json()});
}

}  // namespace datavet
