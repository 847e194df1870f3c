#pragma once

#include <string>

#include "model/settings/settings.hpp"
#include "model/summary.hpp"
#include "output/terminal.hpp"

namespace datavet {

/// The summary for a person. It fits a screen if the errors allow that, and ends with them and the next step.
std::string text_report(const Summary& summary, const Terminal& terminal, Verbosity verbosity = Verbosity::normal);

/// What was recognised: "metadata.jsonl", "3 classes from --num-classes".
std::vector<std::string> traits_of(const Summary& summary);

/// The sentences that qualify the verdict.
std::vector<std::string> remarks_on(const Summary& summary);

std::string lines_of(const Section& section, const Terminal& terminal);

}  // namespace datavet
