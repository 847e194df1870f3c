#pragma once

#include <map>
#include <string>
#include <vector>

#include "parse/value.hpp"

namespace datavet::table {

/// What Hugging Face is told about a column.
struct Feature {
  std::string type;                ///< "Image", "ClassLabel", "Value", ...
  std::vector<std::string> names;  ///< The classes of a ClassLabel.

  bool operator==(const Feature&) const = default;
};

/// By the name of the column, as `Column` spells it.
using Features = std::map<std::string, Feature, std::less<>>;

/// `declared` has a member for each top-level column.
Features features_in(const Value& declared);

/// The features in the `huggingface` metadata of a schema.
Features features_in_metadata(std::string_view json);

}  // namespace datavet::table
