#pragma once

#include "rules/judge.hpp"

// Rules and checks that several of the label files use.
namespace datavet {

extern const Rule missing_label;
extern const Rule label_type;
extern const Rule all_ignored;
extern const Rule one_based;

/// Reports what is wrong with the classes as a whole. `noun` says what they are, such as "labels".
void check_class_spread(const Context& context, const LabelSpread& spread, std::string_view noun, Findings& findings);

}  // namespace datavet
