#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "settings/settings.hpp"

// One table of options serves the command line, datavet.yaml and `datavet init`.
namespace datavet {

/// A value for an option, as it was written.
struct Assignment {
  std::string name;
  std::vector<std::string> values;  ///< One, unless datavet.yaml gives a list.
  std::string origin;               ///< "datavet.yaml:3", for errors; empty for a flag.
  std::string folder;               ///< Where relative paths start; empty for the current folder.
};

struct Option {
  std::string_view name;
  std::string_view value_name;  ///< Empty for a switch.
  std::string_view group;
  std::string_view help;
  std::string_view example;  ///< As it would stand in datavet.yaml.
  void (*apply)(Settings&, const Assignment&);
};

std::span<const Option> all_options();

/// Applies the assignments in order, so that a later one wins. Throws an Error that says where an invalid one is.
Settings make_settings(const std::vector<Assignment>& assignments);

/// Applies one entry of a profile's `limits`, each of which is also an option.
void apply_limit(Limits& limits, const Assignment& assignment);

}  // namespace datavet
