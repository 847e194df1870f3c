#pragma once

#include <string>

#include "model/rule.hpp"
#include "output/terminal.hpp"

// The rules' manual, from the rules' own texts and the built-in profiles.
namespace datavet {

std::string list_rules(const Terminal& terminal);
std::string explain_rule(const Rule& rule, const Terminal& terminal);
/// docs/rules.md.
std::string rules_as_markdown();

}  // namespace datavet
