#pragma once

#include <string>

#include "fix/plan.hpp"

namespace datavet::fix {

struct CopyCounts {
  std::uint64_t linked = 0;
  std::uint64_t copied = 0;  ///< Reflinks too, which cannot be told from copies.
};

/// Builds the dataset as the plan would leave it, in an empty folder. With `only_copies`, no file is a hard link.
CopyCounts build_copy(const Plan& plan, const Check& check, const std::string& folder, bool only_copies);

/// Applies a later round's plan to the copy, without a backup.
void revise_copy(const Plan& plan, const std::string& folder);

/// Throws an Error if a copy would lack something that the dataset needs, or that could not be read.
void require_whole_copy(const Plan& plan, const Layout& layout);

}  // namespace datavet::fix
