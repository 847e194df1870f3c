#pragma once

#include <string>

#include "model/summary.hpp"

namespace datavet {

/// What --timings prints.
std::string timings_report(const Summary& summary);

}  // namespace datavet
