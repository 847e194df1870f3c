#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/dataset.hpp"
#include "model/finding.hpp"
#include "parse/value.hpp"
#include "source/source.hpp"
#include "util/text_reader.hpp"

namespace datavet::yolo {

/// A data.yaml, and its text with the repairs so far.
class DataYaml {
 public:
  /// Returns nothing if the file does not look like a data.yaml, unless `certain` is set. Throws an Error if the file
  /// cannot be read.
  static std::optional<DataYaml> read(const Source& source, const std::string& path, const std::string& encoding,
                                      bool certain);

  /// Starts a finding at the line of a key.
  Finding& report_at(const Rule& rule, std::string_view key, const std::string& what);
  /// Replaces a top-level key and its value with `line`, or removes them if it is empty. Returns whether it succeeded.
  bool rewrite(std::string_view key, const std::string& line);

  std::string path;  ///< Absolute.
  Value value;
  std::string text;
  Findings findings;  ///< Their source is for the caller to fill in.

 private:
  std::string original_;
};

extern const Rule data_yaml_rule;

struct KeypointShape {
  std::size_t points = 0;
  std::size_t numbers = 0;  ///< For each point: 2, or 3 with its visibility.
};

/// Whether PyYAML reads the value as a string, rather than a number, a date or a boolean.
bool is_yaml_string(const Value& value);

Classes read_classes(DataYaml& yaml, const Profile& profile);
KeypointShape read_keypoint_shape(DataYaml& yaml);
/// The number of channels that the model is built for, or 0 if the key is faulty.
std::int64_t read_channels(DataYaml& yaml);

}  // namespace datavet::yolo
