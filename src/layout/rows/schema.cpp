#include "base/fail.hpp"
#include "base/hash.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "layout/coverage.hpp"
#include "layout/engine/base_dir.hpp"
#include "layout/engine/role_words.hpp"
#include "layout/rows/columns.hpp"

namespace datavet {
namespace {

constexpr std::size_t most_columns = 1000;
constexpr std::size_t most_texts = 100;
constexpr std::size_t most_paths = 1000;

/// `seen` has the last row in which each column had a value.
void note_value(const Value& value, const std::string& name, const std::vector<std::string>& image_columns,
                std::vector<std::size_t>& seen, ManifestSample& sample) {
  const bool is_image = std::ranges::count(image_columns, name) > 0;
  if (value.is(Value::Kind::object) && !is_image) {
    for (const Value& member : value.items)
      note_value(member, name.empty() ? member.key : name + "." + member.key, image_columns, seen, sample);
    return;
  }
  auto column = std::ranges::find(sample.columns, name, &ColumnSample::name);
  if (column == sample.columns.end()) {
    if (sample.columns.size() == most_columns) return;
    column = sample.columns.insert(column, {.name = name});
    seen.push_back(0);
  }
  if (value.is_missing() && !is_image) return;
  std::size_t& last_row_seen = seen[column - sample.columns.begin()];
  if (last_row_seen != sample.rows) ++column->rows;
  last_row_seen = sample.rows;
  if (is_image) {
    ++column->values;
    ++column->image_names;
    return;
  }
  if (value.is(Value::Kind::list)) {
    ++column->lists;
    for (const Value& item : value.items) note_value(item, name, image_columns, seen, sample);
    return;
  }
  ++column->values;
  column->numbers += value.is(Value::Kind::string) ? 0 : 1;
  // Captions from the web often end in the name of their file.
  const bool is_caption = text_name_rank(column->key()) && contains(value.text, " ");
  column->image_names += has_image_name(trim(value.text)) && !is_caption ? 1 : 0;
  ++column->counts[hash64(value.text)];
  const bool may_name_images = column->image_names > 0 || path_name_rank(column->key());
  if (column->texts.size() < (may_name_images ? most_paths : most_texts)) column->texts.push_back(value.text);
}

bool holds_images(const ColumnSample& column) { return 2 * column.image_names > column.values; }

/// Merges the columns of all the manifests. `rows` becomes 1 if some manifest has the column in most rows, else 0.
ManifestSample combine(const std::vector<ManifestSample>& samples) {
  ManifestSample all{.rows = samples.front().rows};
  for (const ManifestSample& sample : samples) {
    for (const ColumnSample& column : sample.columns) {
      auto known = std::ranges::find(all.columns, column.name, &ColumnSample::name);
      if (known == all.columns.end()) known = all.columns.emplace(known);
      if (known->values == 0) {
        *known = column;
        known->rows = 0;
      }
      const bool is_common = known->rows > 0 || 2 * column.rows >= sample.rows;
      known->rows = is_common && known->values > 0 ? 1 : 0;
    }
  }
  return all;
}

template <class Fits>
const ColumnSample* best_column(const ManifestSample& sample, Rank (*rank_of)(std::string_view), Fits fits) {
  const ColumnSample* best = nullptr;
  // A top-level column is preferred to any nested one.
  const auto order = [&](const ColumnSample& column) {
    return std::pair(column.key() != column.name, rank_of(column.key()));
  };
  for (const ColumnSample& column : sample.columns) {
    if (rank_of(column.key()) && fits(column) && (best == nullptr || order(column) < order(*best))) best = &column;
  }
  return best;
}

std::vector<std::string> named_columns(const ManifestSample& sample, const std::vector<std::string>& names,
                                       std::string_view flag) {
  std::vector<std::string> known;
  known.reserve(sample.columns.size());
  for (const ColumnSample& column : sample.columns) known.push_back(column.name);
  for (const std::string& name : names) {
    if (known.empty() || sample.find(name) != nullptr) continue;
    fail("--{}: there is no column {}, only {}{}", flag, quote(name), listed(known, 12), did_you_mean(name, known));
  }
  return names;
}

std::string_view parent_column(const ColumnSample& column) {
  return std::string_view(column.name)
      .substr(0, std::max<std::size_t>(column.name.size() - column.key().size(), 1) - 1);
}

void find_boxes(const ManifestSample& sample, Schema& schema) {
  const auto* box = best_column(sample, box_name_rank, [](const ColumnSample& c) { return 2 * c.numbers > c.values; });
  if (box == nullptr) return;
  schema.objects = parent_column(*box);
  schema.box = box->key();
  // If the row has a single box, `label` is the label of the image, not of the box.
  if (schema.objects.empty() && !schema.box.ends_with('s')) return;
  const auto* category = best_column(sample, category_name_rank, [&](const ColumnSample& c) {
    // At the top level, a single value next to a list of boxes is the label of the image.
    return parent_column(c) == schema.objects && (!schema.objects.empty() || c.lists > 0);
  });
  if (category != nullptr) schema.category = category->key();
}

/// "16 0 7", but not "1 234", which is one number in many locales.
bool is_spaced_list(std::string_view text) {
  const auto words = split(text, ' ');
  const auto is_index = [](std::string_view word) { return !word.empty() && std::ranges::all_of(word, is_digit); };
  return words.size() > 1 && std::ranges::all_of(words, is_index) &&
         std::any_of(words.begin() + 1, words.end(), [](std::string_view word) { return word.size() != 3; });
}

/// Whether at least 5% of the cells are such lists. A single one among many cells is more likely a typo.
bool holds_spaced_lists(const ColumnSample& column) {
  const std::size_t lists = std::ranges::count_if(column.texts, is_spaced_list);
  if (lists == 1) return column.texts.size() <= 2;
  return lists > 1 && 20 * lists >= column.texts.size();
}

void find_targets(const ManifestSample& sample, const RoleHints& hints, Schema& schema) {
  const Settings& settings = hints.settings;
  const auto is_free = [&](const ColumnSample& column) {
    const bool of_objects = !schema.box.empty() && parent_column(column) == schema.objects &&
                            (!schema.objects.empty() || column.key() == schema.category);
    return column.rows > 0 && !of_objects && !holds_images(column);
  };
  const auto at_top = [&](const ColumnSample& column) { return is_free(column) && column.key() == column.name; };
  const auto* text =
      best_column(sample, text_name_rank, [&](const ColumnSample& c) { return at_top(c) && c.numbers < c.values; });
  const auto* label = best_column(sample, label_name_rank, is_free);
  // Caption manifests often have columns of scores and categories that are not used as labels.
  const bool wants_classes = settings.num_classes || !settings.classes.empty();
  const bool has_text = text != nullptr || hints.has_other_text;
  if (has_text && label != nullptr && !wants_classes && !to_lower(label->name).starts_with("label")) label = nullptr;
  if (label == nullptr && (settings.task == Task::regression || (!has_text && schema.box.empty()))) {
    label = best_column(sample, quantity_name_rank,
                        [&](const ColumnSample& c) { return at_top(c) && 2 * c.numbers > c.values; });
  }
  // If there are labels, a description is optional extra information, not a caption.
  if (text != nullptr && (label != nullptr || hints.has_other_label) && to_lower(text->name) == "description")
    text = nullptr;

  if (hints.labels) {
    schema.labels = named_columns(sample, *hints.labels, "label-column");
  } else if (label != nullptr && !hints.has_other_label) {
    schema.labels = {label->name};
  }
  if (hints.texts) {
    schema.texts = named_columns(sample, *hints.texts, "text-column");
  } else if (text != nullptr && !hints.has_other_text) {
    schema.texts = {text->name};
  }
}

/// A column that is declared as classes comes before one that only has the name of labels.
void prefer_class_column(const RoleHints& hints, Schema& schema) {
  const auto is_declared = [&](const std::string& column) {
    return std::ranges::count(hints.class_columns, column) > 0;
  };
  if (hints.labels ||
      (!schema.labels.empty() && (is_declared(schema.labels.front()) || quantity_name_rank(schema.labels.front()))))
    return;
  for (const std::string& column : hints.class_columns) {
    if (contains(column, ".") || (schema.objects.empty() && column == schema.category)) continue;
    schema.labels = {column};
    return;
  }
}

std::optional<std::vector<std::string>> columns_of_flag(const std::vector<std::string>& names) {
  if (names.empty()) return std::nullopt;
  return names == std::vector<std::string>{"none"} ? std::vector<std::string>() : names;
}

/// Goes by the column's name, or by its paths if the table has no header.
bool holds_masks(const ManifestSample& sample, const std::string& image_column, const std::string& name) {
  const ColumnSample* images = sample.find(image_column);
  const ColumnSample* column = sample.find(name);
  const bool has_paths = images != nullptr && column != nullptr && !images->texts.empty() && !column->texts.empty();
  if (name.starts_with("column_") && has_paths) return is_mask_path_of(images->texts.front(), column->texts.front());
  return is_mask_of(image_column, name);
}

/// No class has a negative index, and a column with several is a quantity such as an angle. -1 and -100 mark missing
/// labels.
bool has_negative_values(const ColumnSample* column) {
  std::set<std::int64_t> negative;
  for (const std::string& text : column != nullptr ? column->texts : std::vector<std::string>()) {
    const std::int64_t number = parse_integer(trim(text)).value_or(0);
    if (number < -1 && number != -100) negative.insert(number);
  }
  return negative.size() > 2;
}

void describe_labels(const ManifestSample& sample, Schema& schema) {
  schema.labels_are_quantities = !schema.labels.empty() && (quantity_name_rank(schema.labels.front()) ||
                                                            has_negative_values(sample.find(schema.labels.front())));
  for (const std::string& name : schema.labels) {
    const ColumnSample* column = sample.find(name);
    if (column != nullptr && holds_spaced_lists(*column)) schema.spaced_labels.push_back(name);
  }
}

}  // namespace

std::string_view ColumnSample::key() const { return std::string_view(name).substr(name.rfind('.') + 1); }

const ColumnSample* ManifestSample::find(std::string_view name) const {
  const auto found = std::ranges::find(columns, name, &ColumnSample::name);
  return found == columns.end() ? nullptr : &*found;
}

ManifestSample sample_manifest(const Manifest& manifest, std::size_t most_rows) {
  ManifestSample sampled;
  std::vector<std::size_t> seen;
  manifest.for_first_rows(most_rows, [&](const Value& row) {
    ++sampled.rows;
    note_value(row, "", {}, seen, sampled);
  });
  return sampled;
}

ManifestSample sample_rows(const std::vector<Value>& rows, const std::vector<std::string>& image_columns) {
  ManifestSample sampled;
  std::vector<std::size_t> seen;
  for (const Value& row : rows) {
    ++sampled.rows;
    note_value(row, "", image_columns, seen, sampled);
  }
  return sampled;
}

RoleHints::RoleHints(const Settings& given)
    : settings(given), labels(columns_of_flag(given.label_columns)), texts(columns_of_flag(given.text_columns)) {}

Schema choose_roles(const std::vector<ManifestSample>& samples, const RoleHints& hints) {
  const ManifestSample sample = combine(samples);
  Schema schema{.paths = hints.images};
  find_boxes(sample, schema);
  find_targets(sample, hints, schema);
  // In a dataset with prompts, a mask marks a region for inpainting and does not hold classes.
  const bool has_class_masks = schema.texts.empty() || hints.settings.task == Task::segmentation;
  for (std::size_t i = 1; i < schema.paths.size(); ++i)
    schema.paths[i].is_mask = has_class_masks && holds_masks(sample, schema.paths.front().name, schema.paths[i].name);
  prefer_class_column(hints, schema);
  const bool may_be_text = !hints.texts && !hints.labels && !hints.has_other_text && hints.class_columns.empty() &&
                           label_flag(hints.settings).empty();
  if (may_be_text && schema.labels.size() == 1 && holds_free_text(*sample.find(schema.labels.front()))) {
    schema.texts.push_back(schema.labels.front());
    schema.labels.clear();
  }
  ManifestSample undecided = sample;
  std::erase_if(undecided.columns, [&](const ColumnSample& column) {
    return is_one_of(column.name, {hints.settings.split_column, hints.settings.group_by});
  });
  if (may_be_text && !hints.has_other_label) infer_texts(undecided, schema);
  const bool has_other_target = hints.has_other_label || (hints.has_other_text && label_flag(hints.settings).empty());
  if (!hints.labels && !has_other_target) infer_labels(undecided, hints.settings, schema);
  describe_labels(sample, schema);
  return schema;
}

const ColumnSample* find_path_column(const ManifestSample& sample, const Settings& settings) {
  if (!settings.path_columns.empty()) return sample.find(settings.path_columns.front());
  if (const auto* exact = sample.find("file_name")) return exact;
  const auto first = [&](auto fits) {
    const auto found = std::ranges::find_if(sample.columns, fits);
    return found == sample.columns.end() ? nullptr : &*found;
  };
  const auto is_image = [](const ColumnSample& c) { return holds_images(c) && !is_mask_name(c.name); };
  const auto* column = first([](const ColumnSample& c) { return is_file_name_key(c.key()) && !is_mask_name(c.name); });
  if (column == nullptr) column = best_column(sample, path_name_rank, is_image);
  if (column == nullptr) column = first(is_image);
  if (column == nullptr) column = first([](const ColumnSample& c) { return is_file_name_key(c.key()); });
  return column != nullptr ? column
                           : best_column(sample, path_name_rank, [](const ColumnSample& c) { return c.values > 0; });
}

Schema find_schema(const std::vector<ManifestSample>& samples, const Settings& settings, const FileTree& tree,
                   const IndexEntry& first) {
  const ManifestSample sample = combine(samples);
  RoleHints hints(settings);
  for (const std::string& name : named_columns(
           sample, columns_of_flag(settings.path_columns).value_or(std::vector<std::string>()), "path-column"))
    hints.images.push_back({name});
  if (hints.images.empty()) {
    const ColumnSample* image = find_path_column(sample, settings);
    hints.images.push_back({image != nullptr ? image->name : "file_name"});
    for (const ColumnSample& column : sample.columns) {
      if (&column == image) continue;
      // A table may give the same image by its name and again by its whole path.
      const bool repeats_image =
          image != nullptr && path_name_rank(column.key()) && !column.texts.empty() && !image->texts.empty() &&
          with_slashes(column.texts.front()).ends_with("/" + first.base_dir.path_of(image->texts.front()));
      if (repeats_image && !is_file_name_key(column.key())) continue;
      const auto is_beside_images = [&] {
        return find_base_dir(tree, {column.texts, first.base_dir.base}) == BaseDir{first.base_dir.base};
      };
      // Hugging Face opens only file_name columns. Treat any other column as paths only if its files exist.
      const bool own_names = image != nullptr && is_file_name_key(image->key()) && first.is_metadata();
      const bool opened = (own_names && is_file_name_key(column.key())) || first.other_base_dirs.contains(column.name);
      if (opened || ((!own_names || is_mask_name(column.name)) && holds_images(column) && is_beside_images())) {
        hints.images.push_back({.name = column.name, .required = column.rows > 0});
      }
    }
  }
  return choose_roles(samples, hints);
}

}  // namespace datavet
