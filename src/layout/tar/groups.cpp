#include "layout/tar/groups.hpp"

#include "listing/file_tree.hpp"
#include "parse/value.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet::tar {
namespace {

std::string_view last_extension(std::string_view field) { return field.substr(field.rfind('.') + 1); }

}  // namespace

std::optional<Name> name_of_member(const Member& member) {
  const std::string_view name = member.name;
  const std::string_view top = name.substr(0, name.find('/'));
  const std::size_t dot = name.find('.', name.size() - name_of(name).size());
  const bool is_remark = top.starts_with("__") && top.ends_with("__");
  if (!member.is_regular || is_remark || dot == 0 || dot == std::string_view::npos || name.starts_with("./."))
    return std::nullopt;
  return Name{std::string(name.substr(0, dot)), to_lower(name.substr(dot + 1))};
}

bool is_image_field(std::string_view field) { return has_image_name("." + std::string(field)); }
bool is_label_field(std::string_view field) { return is_one_of(field, {"cls", "cls2", "class"}); }
bool is_text_field(std::string_view field) { return is_one_of(last_extension(field), {"txt", "text", "caption"}); }

std::set<std::string> Group::field_names() const {
  std::set<std::string> names;
  for (const Field& field : fields) names.insert(field.field);
  return names;
}

std::optional<Group> GroupReader::next() {
  constexpr std::size_t most_fields = 10'000;
  Group group;
  std::uint64_t held = 0;
  for (; waiting_ || (++members_, waiting_ = reader_.next()); waiting_.reset()) {
    const auto name = name_of_member(*waiting_);
    if (!name) continue;
    if (group.fields.empty()) group = {name->key, members_};
    if (name->key != group.key || group.fields.size() == most_fields) break;
    Field& field = group.fields.emplace_back(Field{waiting_->name, name->field, waiting_->size});
    const bool is_record =
        is_label_field(field.field) || is_text_field(field.field) || last_extension(field.field) == "json";
    if (held + field.size > max_member_bytes ||
        !(is_image_field(field.field) || (is_record && field.size <= max_record_bytes)))
      continue;
    held += field.size;
    field.content = reader_.read();
    group.cut = !field.content;
  }
  return group.fields.empty() ? std::nullopt : std::optional(std::move(group));
}

}  // namespace datavet::tar
