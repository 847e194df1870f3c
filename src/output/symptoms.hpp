#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "output/terminal.hpp"

namespace datavet {

/// An error that training ends with, and how to find what is behind it.
struct Symptom {
  std::string_view name;
  std::vector<std::string_view> phrases;  ///< In lower case. Any one of them shows it.
  std::string_view meaning;
  std::vector<std::string_view> rules;  ///< Those that report its likely causes.
  std::vector<std::string_view> commands;
};

std::span<const Symptom> all_symptoms();

/// Those that an error message, a traceback or a log shows, with the one that it shows last first.
std::vector<const Symptom*> symptoms_in(std::string_view text);

/// The likely causes and the commands to run. Without any symptom, it says how to go on.
std::string explain_symptoms(const std::vector<const Symptom*>& symptoms, const Terminal& terminal);

}  // namespace datavet
