#pragma once

#include <string>

#include "model/summary.hpp"
#include "output/terminal.hpp"

namespace datavet {

/// The summary for a person. With few rules it shows more examples of each, so that it fits a screen.
std::string text_report(const Summary& summary, const Terminal& terminal);

}  // namespace datavet
