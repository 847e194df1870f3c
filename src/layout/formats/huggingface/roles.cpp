#include "layout/formats/huggingface/roles.hpp"

#include <algorithm>
#include <iterator>

#include "base/hash.hpp"
#include "base/parse/json.hpp"
#include "base/text.hpp"
#include "base/wire.hpp"
#include "layout/engine/container.hpp"
#include "layout/formats/chat/dialect.hpp"
#include "layout/formats/chat/turns.hpp"
#include "layout/rows/columns.hpp"
#include "layout/rows/roles.hpp"
#include "model/label_rules.hpp"

namespace datavet::table {
namespace {

void add_features(const Value& value, const std::string& name, int lists, Features& features) {
  const Value& type = value["_type"];
  if (value.is(Value::Kind::list)) {
    for (const Value& item : value.items) add_features(item, name, lists + 1, features);
  } else if (!type.is_text()) {
    for (const Value& member : value.items)
      add_features(member, name.empty() ? member.key : name + "." + member.key, lists, features);
  } else if (is_one_of(type.text, {"List", "LargeList", "Sequence"})) {
    add_features(value["feature"], name, lists + 1, features);
  } else {
    Feature& feature = features[name];
    feature.type = type.text;
    feature.dtype = value["dtype"].text;
    feature.lists = lists;
    for (const Value& label : value["names"].items) feature.names.push_back(label.text);
  }
}

}  // namespace

Features features_in(const Value& declared) {
  Features features;
  add_features(declared, "", 0, features);
  return features;
}

Features features_in_metadata(std::string_view json) { return features_in(parse_json(json).value["info"]["features"]); }

namespace {

using Kind = Value::Kind;

/// Hugging Face's label for a row that has none.
constexpr std::int64_t no_label = -1;

bool is_class_label(const Features& features, std::string_view column) {
  const auto feature = features.find(column);
  return feature != features.end() && feature->second.type == "ClassLabel";
}

void forget_spans(Value& value) {
  value.span = {};
  std::ranges::for_each(value.items, forget_spans);
}

/// Decodes the cells of the feature Json in a column. Their values have no place in the record, so none is repaired.
void decode_json(const Features& features, const std::string& column, Value& value) {
  for (Value& item : value.items) decode_json(features, value.is(Kind::list) ? column : column + "." + item.key, item);
  const auto feature = features.find(column);
  if (!value.is(Kind::string) || feature == features.end() || feature->second.type != "Json") return;
  ParsedJson json = parse_json(value.text);
  if (!json.error.empty()) return;
  json.value.key = value.key;
  value = std::move(json.value);
  forget_spans(value);
}

bool is_json(const Features::value_type& feature) { return feature.second.type == "Json"; }

/// Only the columns that datavet has rules for are decoded, since Json is chosen for cells that differ in type.
Value decoded(const Features& features, Value row) {
  if (std::ranges::none_of(features, is_json)) return row;
  for (Value& cell : row.items) {
    if (is_one_of(cell.key, {"messages", "conversations", "conversation", "prompt", "completion", "chosen", "rejected",
                             "objects", "annotations"}))
      decode_json(features, cell.key, cell);
  }
  return row;
}

ManifestSample sample_columns(const std::vector<Row>& rows, const Features& features, const ImageColumns& images) {
  std::vector<Value> parsed;
  for (const Row& row : rows) {
    Value& value = parsed.emplace_back(decoded(features, parse_json(row.json).value));
    // The numbers that stand for bytes are no labels.
    for (const std::string& column : images.other_bytes) {
      for (Value* cell : claim(value, column)) *cell = {.key = cell->key};
    }
  }
  std::vector<std::string> names;
  names.reserve(images.columns.size());
  for (const ImageColumn& column : images.columns) names.push_back(column.name);
  return sample_rows(parsed, names);
}

std::string category_column(const Schema& schema) {
  return schema.objects.empty() || schema.category.empty() ? schema.category : schema.objects + "." + schema.category;
}

/// A dataset has one list of classes. Masks have the first claim to it, then the boxes, and then the labels.
void share_out_classes(bool is_main, Roles& roles) {
  Schema& schema = roles.schema;
  const bool has_masks = std::ranges::any_of(schema.paths, &PathColumn::is_mask);
  std::string first = category_column(schema);
  if (first.empty() && !schema.labels.empty()) first = schema.labels.front();
  if (is_main && !has_masks && is_class_label(roles.features, first)) roles.class_column = first;

  const auto has_own_classes = [&](const std::string& column) {
    return column != roles.class_column && (!is_main || is_class_label(roles.features, column));
  };
  std::ranges::copy_if(schema.labels, std::back_inserter(roles.own_labels), has_own_classes);
  std::erase_if(schema.labels, has_own_classes);
  if (!schema.category.empty() && has_own_classes(category_column(schema))) {
    roles.own_labels.push_back(category_column(schema));
    schema.category.clear();
  }
  if (!is_main) schema.one_hot.clear();
}

void check_own_classes(const Value& label, const std::string& column, const Feature& feature, bool is_needed,
                       const Settings& settings, Findings& findings) {
  for (const Value& item : label.items) check_own_classes(item, column, feature, is_needed, settings, findings);
  if (label.is_missing() && is_needed) report(findings, missing_label, "the label is {}", show(label)).in(column);
  const bool is_exempt = (label.integer == no_label && !is_needed) ||
                         (settings.ignore_index_declared && settings.ignore_index == label.integer);
  if (!label.is(Kind::integer) || is_exempt || (label.integer >= 0 && label.integer < std::ssize(feature.names)))
    return;
  report(findings, label_out_of_range, "the label {} is out of range: the feature {} has {}", label.integer,
         quote(column), counted(feature.names.size(), "class"))
      .in(column);
}

/// Where some bytes of a record are once other bytes have been edited.
Span span_after(Span span, const std::vector<Edit>& edits) {
  std::size_t begin = span.begin;
  for (const Edit& edit : edits) {
    if (edit.span.end <= span.begin)
      begin = begin + spell(edit, Syntax::json).size() - (edit.span.end - edit.span.begin);
  }
  return span_between(begin, begin + (span.end - span.begin));
}

/// Keeps the text of the images out of the record, which is stored.
void shorten_inline_images(const Roles& roles, Sample& sample) {
  std::vector<Edit> edits;
  for (const ImageColumn& column : roles.images.columns) {
    if (!column.is_text) continue;
    for (const Value* cell : values_of(sample.row, column.name))
      edits.push_back(
          {cell->span, fmt::format("base64 {:x}", hash64(cell->span.of(sample.record))), Edit::Kind::string});
  }
  if (edits.empty()) return;
  for (Finding& finding : sample.findings) {
    for (Edit& repair : finding.edits) repair.span = span_after(repair.span, edits);
  }
  sample.record = apply_edits(sample.record, std::move(edits), Syntax::json);
  sample.row = decoded(roles.features, parse_json(sample.record).value);
  for (const ImageColumn& column : roles.images.columns) claim(sample.row, column.name);
}

/// The chat reader handles base64 images in turns. The columns of images are read here.
void find_conversations(const std::vector<Row>& rows, const Settings& settings, Roles& roles) {
  std::vector<Value> parsed;
  parsed.reserve(rows.size());
  for (const Row& row : rows) parsed.push_back(decoded(roles.features, parse_json(row.json).value));
  roles.dialect = chat::find_dialect(parsed, settings);
  if (!roles.dialect) return;
  roles.dialect->has_either_content = std::ranges::any_of(roles.features, is_json);
  std::erase_if(roles.images.columns,
                [](const ImageColumn& column) { return column.is_text && contains(column.name, "."); });
  for (ImageColumn& column : roles.images.columns) {
    column.is_required = false;
    roles.dialect->has_images = true;
  }
}

void read_conversation(const Roles& roles, const FileTree& tree, Sample& sample) {
  if (!roles.dialect) return;
  const BaseDir frame;
  chat::Places places{tree, frame, fmt::format("{}/{}", sample.origin.source, sample.origin.line)};
  for (const ImageColumn& column : roles.images.columns) {
    if (contains(column.name, ".")) continue;
    const Value& cell = sample.row[column.name];
    places.embedded += cell.is(Kind::list) ? cell.items.size() : static_cast<std::size_t>(!cell.is_missing());
  }
  chat::read_row(*roles.dialect, places, sample);
}

}  // namespace

Roles find_roles(const Description& description, Features features, const std::vector<Row>& rows,
                 const Settings& settings, bool is_main) {
  // The flags that name columns are about the main configuration.
  const Settings without_flags;
  const Settings& flags = is_main ? settings : without_flags;
  Roles roles{.is_main = is_main, .columns = description.columns, .features = std::move(features)};
  roles.copy_root = settings.repairs.copy_root;
  roles.images = find_image_columns(roles.columns, roles.features, rows, flags);
  for (ImageColumn& column : roles.images.columns) column.can_be_replaced = is_main;
  if (chat::may_be_chat(flags)) find_conversations(rows, flags, roles);
  if (roles.images.columns.empty() || roles.dialect) return roles;

  roles.sampled = sample_columns(rows, roles.features, roles.images);
  RoleHints hints(flags);
  for (const ImageColumn& column : roles.images.columns) hints.images.push_back({column.name});
  for (const Column& column : roles.columns) {
    if (is_class_label(roles.features, column.name)) hints.class_columns.push_back(column.name);
  }
  roles.schema = choose_roles({roles.sampled}, hints);
  for (std::size_t i = 0; i < roles.images.columns.size(); ++i)
    roles.images.columns[i].is_mask = roles.schema.paths[i].is_mask;
  share_out_classes(is_main, roles);
  return roles;
}

std::string bytes_of(const Roles& roles) {
  // These fail to compile once a struct has another member. `sampled` and `columns` serve only to choose the roles.
  const auto& [config, origin, is_declared, is_main, columns, features, images, schema, sampled, class_column,
               own_labels, dialect, copy_root] = roles;
  std::string bytes = wire::encode_all(config, origin, is_declared, is_main, datavet::bytes_of(schema), class_column,
                                       own_labels, dialect ? chat::bytes_of(*dialect) : "", copy_root, features.size());
  for (const auto& [column, feature] : features) {
    const auto& [type, names, dtype, lists] = feature;
    bytes += wire::encode_all(column, type, names, dtype, lists);
  }
  for (const auto& [name, is_mask, is_required, is_text, can_be_replaced] : images.columns)
    bytes += wire::encode_all(name, is_mask, is_required, is_text, can_be_replaced);
  return bytes;
}

void start_sample(const Roles& roles, const FileTree& tree, Row& row, Sample& sample) {
  sample.syntax = Syntax::json;
  sample.record = std::move(row.json);
  ParsedJson json = parse_json(sample.record);
  if (!json.error.empty()) {
    report_malformed(sample, json.error);
    return;
  }
  sample.row = decoded(roles.features, std::move(json.value));
  for (const ImageColumn& column : roles.images.columns) add_images(column, tree, roles.copy_root, row.blobs, sample);
  shorten_inline_images(roles, sample);
  read_conversation(roles, tree, sample);
}

void finish_sample(const Roles& roles, const Settings& settings, Sample& sample) {
  if (sample.broken) return;
  const bool is_test = sample.split == "test";
  assign_targets(roles.schema, sample);
  // A file that lacks a column has one finding for that, and its rows are not blamed for it.
  const auto lacks_column = [&](const Value& value) { return value.is(Kind::absent) && !contains(value.key, "."); };
  const auto is_withheld = [&](const Value& label) {
    return is_test && !roles.class_column.empty() && label.is(Kind::integer) && label.integer == no_label;
  };
  if (std::ranges::any_of(sample.labels, lacks_column) || std::ranges::any_of(sample.labels, is_withheld))
    sample.labels.clear();
  if (std::ranges::any_of(sample.texts, lacks_column)) sample.texts.clear();

  for (const auto& [column, feature] : roles.features) {
    if (feature.type != "ClassLabel" || feature.names.empty() || column == roles.class_column) continue;
    const bool is_needed = !is_test && std::ranges::count(roles.own_labels, column) > 0;
    for (const Value* label : claim(sample.row, column))
      check_own_classes(*label, column, feature, is_needed, settings, sample.findings);
  }
}

}  // namespace datavet::table
