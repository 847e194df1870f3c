#include "output/samples/row_hashes.hpp"

#include <algorithm>
#include <bit>

#include "base/json_text.hpp"
#include "base/path.hpp"
#include "model/sample.hpp"

namespace datavet {
namespace {

/// A loader may turn 2 into 2.0, and hold a fraction in 32 bits or in 64.
std::string plain_real(double real) {
  if (std::isnan(real)) return "nan";
  if (std::abs(real) > 1e38) return real > 0 ? "inf" : "-inf";
  const auto single = static_cast<float>(real);
  if (std::abs(single) <= (1 << 24) && single == std::trunc(single)) return std::to_string(static_cast<int>(single));
  return fmt::format("f{}", std::bit_cast<std::uint32_t>(single));
}

std::string plain_text(const Value& value);

/// A loader may sort the members, add null ones, and wrap the path of an image in an object.
std::string plain_object(const Value& object) {
  std::vector<const Value*> members;
  for (const Value& member : object.items) {
    if (!member.is_missing()) members.push_back(&member);
  }
  if (members.size() == 1 && members.front()->key == "path") return plain_text(*members.front());
  std::ranges::sort(members, {}, &Value::key);
  std::string text = "{";
  for (const Value* member : members) text += member->key + ":" + plain_text(*member) + ",";
  return text + "}";
}

/// The value without what loaders change about it.
std::string plain_text(const Value& value) {
  if (value.is_missing()) return "null";
  if (value.is(Value::Kind::string)) return '"' + value.text + '"';
  if (value.is(Value::Kind::real)) return plain_real(value.number);
  if (value.is(Value::Kind::object)) return plain_object(value);
  if (!value.is(Value::Kind::list)) return std::to_string(value.integer);
  std::string text = "[";
  for (const Value& item : value.items) text += plain_text(item) + ",";
  return text + "]";
}

/// Any reader of JSON keeps a number of this size exactly.
std::uint64_t short_hash(std::string_view text) { return hash64(text) >> 11; }

/// Adds the paths in a column of images as the row spells them. Inside an object, a path is known by its extension.
void add_spellings(const Value& value, bool is_in_object, std::vector<std::string>& names) {
  if (value.is_text() && (!is_in_object || image::format_of_name(name_of(value.text)) != image::Format::none))
    names.push_back(value.text);
  for (const Value& item : value.items) add_spellings(item, is_in_object || value.is(Value::Kind::object), names);
}

}  // namespace

std::string row_hashes(const Sample& sample) {
  const Value& row = sample.row_as_written();
  if (row.items.empty()) return {};
  std::vector<std::string> columns;
  std::vector<std::string> spellings;
  for (const ImageFile& image : sample.images) {
    const std::string column =
        row.find(image.field) != nullptr ? image.field : image.field.substr(0, image.field.find('.'));
    if (row.find(column) == nullptr || std::ranges::count(columns, column) > 0) continue;
    columns.push_back(column);
    if (!image.is_embedded()) add_spellings(row[column], false, spellings);
  }
  constexpr std::size_t usual_size = 256;
  JsonObject cells(usual_size);
  for (const Value& cell : row.items) {
    if (row.is(Value::Kind::object) && !cell.is_missing()) cells.value(cell.key, short_hash(plain_text(cell)));
  }
  JsonObject object(usual_size);
  object.raw("cells", cells.json());
  if (!columns.empty()) object.texts("images", columns);
  // Most rows spell the path as the line has it already.
  const bool is_as_usual =
      spellings.size() == 1 && sample.main_image() != nullptr && spellings.front() == sample.main_image()->path;
  if (!columns.empty() && !is_as_usual) object.texts("paths", spellings);
  return object.json();
}

}  // namespace datavet
