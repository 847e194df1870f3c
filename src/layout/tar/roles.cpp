#include "layout/tar/roles.hpp"

#include <algorithm>

#include "util/fail.hpp"
#include "util/text.hpp"

namespace datavet::tar {
namespace {

using webdataset::Content;
using webdataset::content_of;

bool is_text(const std::string& field) { return content_of(field) == Content::text; }
bool is_label(const std::string& field) { return content_of(field) == Content::label; }

/// Everything that a flag can name: members by their extension, and the fields inside the .json members.
class Choices {
 public:
  explicit Choices(const Opening& opening) : members(opening.fields()), inside(sample_rows(opening.rows)) {
    std::erase_if(members, [](const std::string& field) {
      return content_of(field) == Content::json || content_of(field) == Content::other;
    });
  }

  [[nodiscard]] std::vector<std::string> names() const {
    std::vector<std::string> all;
    all.reserve(inside.columns.size() + members.size());
    for (const ColumnSample& column : inside.columns) all.push_back(column.name);
    all.insert(all.end(), members.begin(), members.end());
    return all;
  }

  /// Returns the names in `given` that are members. Leaves the .json fields in `given`, or "none" if there are none.
  std::vector<std::string> take_members(std::vector<std::string>& given, std::string_view flag) const {
    if (given.empty() || given == std::vector<std::string>{"none"}) return {};
    std::vector<std::string> taken;
    std::vector<std::string> left;
    for (const std::string& name : given) {
      const std::string member = to_lower(name.starts_with('.') ? name.substr(1) : name);
      const std::string within = name.starts_with("json.") ? name.substr(5) : name;
      if (members.contains(member)) {
        taken.push_back(member);
      } else if (inside.find(name) != nullptr || inside.find(within) != nullptr) {
        left.push_back(inside.find(name) != nullptr ? name : within);
      } else {
        fail("--{}: the shards have no field {}, only {}{}", flag, quote(name), listed(names(), 16),
             did_you_mean(within, names()));
      }
    }
    given = left.empty() ? std::vector<std::string>{"none"} : left;
    return taken;
  }

  std::set<std::string> members;
  ManifestSample inside;
};

void require(const std::string& field, webdataset::Usual& usual) {
  if (usual.fields.insert(field).second) usual.spellings.insert(field);
}

/// The members that hold labels or masks, where no flag names them.
std::vector<std::string> label_members(const webdataset::Usual& usual, const Choices& choices, bool wants_classes) {
  std::vector<std::string> found;
  std::ranges::copy_if(usual.fields, std::back_inserter(found), is_label);
  // If classes were given, use .cls even if few samples have it, and report it as missing from the others.
  if (found.empty() && wants_classes && choices.members.contains("cls")) found.emplace_back("cls");
  return found;
}

}  // namespace

std::set<std::string> Opening::fields() const {
  std::set<std::string> all;
  for (const webdataset::Names& sample : samples) {
    for (const webdataset::Name& name : sample) {
      if (!name.is_link && !name.key.ends_with('/')) all.insert(name.field);
    }
  }
  return all;
}

bool Roles::has_texts() const {
  return !inside.texts.empty() || (texts ? !texts->empty() : std::ranges::any_of(usual.fields, is_text));
}

bool Roles::has_classes() const {
  return !labels.empty() || !masks.empty() || !inside.labels.empty() || !inside.category.empty();
}

Roles find_roles(webdataset::Usual usual, const Opening& opening, const Settings& settings) {
  Roles roles{.usual = std::move(usual), .shifts_labels = settings.repairs.shift_labels};
  // Without a valid sample there are no fields to choose from, and other findings explain why.
  if (roles.usual.fields.empty() || roles.usual.has_stray_dots) return roles;
  const Choices choices(opening);
  const bool wants_classes = settings.num_classes || !settings.classes.empty();
  Settings for_inside = settings;

  const auto labels = settings.label_columns.empty() ? label_members(roles.usual, choices, wants_classes)
                                                     : choices.take_members(for_inside.label_columns, "label-column");
  for (const std::string& field : labels) {
    require(field, roles.usual);
    if (content_of(field) == Content::picture) {
      roles.masks.insert(field);
    } else {
      roles.labels.push_back(field);
    }
  }
  std::ranges::copy_if(roles.usual.fields, std::inserter(roles.masks, roles.masks.end()), webdataset::is_mask_field);

  if (!settings.text_columns.empty()) {
    roles.texts.emplace();
    for (const std::string& field : choices.take_members(for_inside.text_columns, "text-column")) {
      if (!is_text(field)) fail("--text-column: the members {} hold no text", quote("." + field));
      require(field, roles.usual);
      roles.texts->insert(field);
    }
  } else if (std::ranges::any_of(roles.labels, is_text)) {
    roles.texts.emplace(roles.usual.fields);
    std::erase_if(*roles.texts, [&](const std::string& field) {
      return !is_text(field) || std::ranges::count(roles.labels, field) > 0;
    });
  }

  // If a member holds the label or caption, a similar .json field is only extra information, and may be null.
  const bool has_text_member = roles.has_texts();
  const bool has_label_member = !roles.labels.empty();
  if (settings.text_columns.empty() && has_text_member) for_inside.text_columns = {"none"};
  if (settings.label_columns.empty() && has_label_member) for_inside.label_columns = {"none"};
  roles.inside = find_schema_without_paths(choices.inside, for_inside);
  if (settings.text_columns.empty() && has_label_member) std::erase(roles.inside.texts, "description");
  const auto is_remark = [](const std::string& column) { return !to_lower(column).starts_with("label"); };
  if (has_text_member && !wants_classes && settings.label_columns.empty() && settings.task == Task::unknown)
    std::erase_if(roles.inside.labels, is_remark);

  if (wants_classes && !roles.has_classes() && settings.label_columns.empty()) {
    fail(
        "{} is given, but the shards have no labels to apply it to. Name them with --label-column, or leave the flag "
        "out; the fields are {}",
        settings.classes.empty() ? "--num-classes" : "--classes", listed(choices.names(), 16));
  }
  return roles;
}

}  // namespace datavet::tar
