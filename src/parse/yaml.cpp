#include "parse/yaml.hpp"

#include <yaml-cpp/yaml.h>

#include "util/text.hpp"

namespace datavet {
namespace {

Value convert(const YAML::Node& node, std::size_t depth, std::size_t& count) {
  if (++count > max_yaml_values) {
    throw YAML::Exception(node.Mark(), "it expands to more than " + counted(max_yaml_values, "value"));
  }
  if (depth > max_nesting)
    throw YAML::Exception(node.Mark(), "it is nested more than " + grouped(max_nesting) + " deep");

  const auto position = static_cast<std::size_t>(std::max(node.Mark().pos, 0));
  Value value{.kind = Value::Kind::null, .span = span_between(position, position)};
  if (node.IsScalar()) {
    const bool plain = node.Tag() == "?";
    if (plain) return untyped_value(node.Scalar(), value.span);
    value.kind = Value::Kind::string;
    value.text = node.Scalar();
  } else if (node.IsSequence()) {
    value.kind = Value::Kind::list;
    for (const auto& item : node) value.items.push_back(convert(item, depth + 1, count));
  } else if (node.IsMap()) {
    value.kind = Value::Kind::object;
    for (const auto& member : node) {
      value.items.push_back(convert(member.second, depth + 1, count));
      value.items.back().key = member.first.Scalar();
      // An empty value is marked where the next one starts.
      if (member.second.IsNull()) value.items.back().span.begin = std::max(member.first.Mark().pos, 0);
    }
  }
  return value;
}

}  // namespace

ParsedYaml parse_yaml(const std::string& text) {
  try {
    std::size_t count = 0;
    return {.value = convert(YAML::Load(text), 0, count)};
  } catch (const YAML::Exception& error) {
    return {.error = printable(error.msg), .error_line = static_cast<std::uint64_t>(std::max(error.mark.line, 0)) + 1};
  }
}

std::uint64_t line_of(const Value& value, std::string_view text) {
  return 1 + std::ranges::count(text.substr(0, value.span.begin), '\n');
}

}  // namespace datavet
