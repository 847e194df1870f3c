#include "model/dataset.hpp"

#include <fmt/core.h>

#include "util/text.hpp"

namespace datavet {

std::string Classes::describe(std::int64_t index) const {
  if (index < 0 || index >= std::ssize(names)) return std::to_string(index);
  return fmt::format("{} ({})", index, quote(names[index]));
}

Severity Profile::severity(const Rule& rule) const {
  const auto found = severities.find(&rule);
  return found == severities.end() ? rule.severity : found->second;
}

std::string Profile::effect(const Rule& rule) const {
  std::string text = replace_all(rule.effect, "{loader}", loader);
  if (rule.effect.starts_with('{') && text.starts_with("a ")) text[0] = 'A';
  return text;
}

}  // namespace datavet
