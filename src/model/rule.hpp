#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace datavet {

enum class Severity : std::uint8_t { off, note, warning, error };

std::string_view name(Severity severity);
/// For an unknown word, throws an Error that lists the choices.
Severity parse_severity(std::string_view word);

/// The headings of the rules' manual, in its order.
enum class Topic : std::uint8_t {
  dataset,
  files,
  images,
  labels,
  boxes,
  masks,
  text,
  chat,
  columns,
  text_files,
  manifests,
  hugging_face,
  folders,
  yolo,
  coco,
  label_files,
  webdataset,
  kohya,
  duplicates,
  changes,
  quality,
  semantic,
  trace,
  smoke,
  machine,
};

std::string_view name(Topic topic);

/// All that is said about a rule, in findings, `datavet explain` and docs/rules.md. Each text is whole sentences.
struct RuleText {
  std::string_view id;
  Topic topic;
  /// For a hand-written loader. Profiles give the severities for the others.
  Severity severity;
  std::string_view finds;
  /// What would happen in training. "{loader}" stands for the profile's loader.
  std::string_view effect;
  std::string_view cure;
  /// The file's own bytes are bad, so it belongs in damaged.txt.
  bool damages = false;
  /// It needs decoded pixels, so --fast leaves it out unless it can fail the gate.
  bool needs_pixels = false;
  /// It finds more with decoded pixels, so --fast decodes after all if it can fail the gate.
  bool helped_by_pixels = false;
  /// A model guesses it, so no profile or flag makes it an error.
  bool is_guess = false;
  /// If a reader finds it in nearly every sample, it is one fault of the whole dataset.
  bool said_once_if_common = false;
  /// As a warning, it becomes an error of the whole dataset when it hits most of a split.
  bool is_ruinous_in_most = false;
};

/// Defining a Rule, beside the code that reports it, is all that it takes to add one.
struct Rule : RuleText {
  explicit Rule(const RuleText& text);
  Rule(const Rule&) = delete;
  Rule& operator=(const Rule&) = delete;
};

inline bool is_about_machine(const Rule& rule) { return rule.topic == Topic::machine; }
/// Whether the fault is in the dataset as it is now, so that it would be in clean/ too.
inline bool is_about_data(const Rule& rule) { return !is_about_machine(rule) && rule.topic != Topic::changes; }

/// By topic, then by id.
const std::vector<const Rule*>& all_rules();

/// For an unknown id, throws an Error that suggests the nearest id.
const Rule& find_rule(std::string_view id);

}  // namespace datavet
