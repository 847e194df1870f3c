#include "layout/table/features.hpp"

#include "parse/json.hpp"
#include "util/text.hpp"

namespace datavet::table {
namespace {

void add_features(const Value& value, const std::string& name, Features& features) {
  const Value& type = value["_type"];
  if (value.is(Value::Kind::list)) {
    for (const Value& item : value.items) add_features(item, name, features);
  } else if (!type.is_text()) {
    for (const Value& member : value.items)
      add_features(member, name.empty() ? member.key : name + "." + member.key, features);
  } else if (is_one_of(type.text, {"List", "LargeList", "Sequence"})) {
    add_features(value["feature"], name, features);
  } else {
    Feature& feature = features[name];
    feature.type = type.text;
    for (const Value& label : value["names"].items) feature.names.push_back(label.text);
  }
}

}  // namespace

Features features_in(const Value& declared) {
  Features features;
  add_features(declared, "", features);
  return features;
}

Features features_in_metadata(std::string_view json) { return features_in(parse_json(json).value["info"]["features"]); }

}  // namespace datavet::table
