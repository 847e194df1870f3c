#pragma once

#include <string>

#include "model/summary.hpp"
#include "output/terminal.hpp"

namespace datavet {

/// The findings of a run as lines of text, with the most severe last, where they do not scroll away.
struct FindingLines {
  std::string text;
  std::uint64_t left_out = 0;  ///< How many findings it does not show.
};

/// Says as much as fits into `room` lines. Errors keep their place, fact and cure even if that takes more.
FindingLines finding_lines(const Summary& summary, const Terminal& terminal, std::size_t room);

/// Shows up to 20 findings of every rule, with its effect and its cure.
FindingLines verbose_finding_lines(const Summary& summary, const Terminal& terminal);

/// Where a person finds the fault, with each file and row named once.
std::string location_of(const Finding& finding, const Dataset& dataset);

}  // namespace datavet
