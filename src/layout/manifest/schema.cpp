#include "layout/manifest/schema.hpp"

#include "layout/manifest/column_names.hpp"
#include "layout/manifest/label_columns.hpp"
#include "util/fail.hpp"
#include "util/text.hpp"

namespace datavet {
namespace {

constexpr std::size_t most_columns = 1000;
constexpr std::size_t most_texts = 100;

void note_value(const Value& value, const std::string& name, std::vector<std::size_t>& seen, ManifestSample& sample) {
  if (value.is(Value::Kind::object)) {
    for (const Value& member : value.items)
      note_value(member, name.empty() ? member.key : name + "." + member.key, seen, sample);
    return;
  }
  auto column = std::ranges::find(sample.columns, name, &ColumnSample::name);
  if (column == sample.columns.end()) {
    if (sample.columns.size() == most_columns) return;
    column = sample.columns.insert(column, {.name = name});
    seen.push_back(0);
  }
  if (value.is_missing()) return;
  std::size_t& last_row_seen = seen[column - sample.columns.begin()];
  if (last_row_seen != sample.rows) ++column->rows;
  last_row_seen = sample.rows;
  if (value.is(Value::Kind::list)) {
    ++column->lists;
    for (const Value& item : value.items) note_value(item, name, seen, sample);
    return;
  }
  ++column->values;
  column->numbers += value.is(Value::Kind::string) ? 0 : 1;
  // Captions from the web often end in the name of their file.
  const bool is_caption = text_name_rank(column->key()) && contains(value.text, " ");
  column->image_names += has_image_name(trim(value.text)) && !is_caption ? 1 : 0;
  if (column->texts.size() < most_texts) column->texts.push_back(value.text);
}

bool holds_images(const ColumnSample& column) { return 2 * column.image_names > column.values; }

/// Merges the columns of all the manifests. `rows` becomes 1 if some manifest has the column in most rows, else 0.
ManifestSample combine(const std::vector<ManifestSample>& samples) {
  ManifestSample all;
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
  if (names == std::vector<std::string>{"none"}) return {};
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

void find_targets(const ManifestSample& sample, const Settings& settings, Schema& schema) {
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
  if (text != nullptr && label != nullptr && !wants_classes && !to_lower(label->name).starts_with("label"))
    label = nullptr;
  if (label == nullptr && (settings.task == Task::regression || (text == nullptr && schema.box.empty()))) {
    label = best_column(sample, quantity_name_rank,
                        [&](const ColumnSample& c) { return at_top(c) && 2 * c.numbers > c.values; });
  }
  // If there are labels, a description is optional extra information, not a caption.
  if (text != nullptr && label != nullptr && to_lower(text->name) == "description") text = nullptr;

  schema.labels = named_columns(sample, settings.label_columns, "label-column");
  schema.texts = named_columns(sample, settings.text_columns, "text-column");
  if (settings.label_columns.empty() && label != nullptr) schema.labels = {label->name};
  if (settings.text_columns.empty() && text != nullptr) schema.texts = {text->name};
}

void describe_labels(const ManifestSample& sample, Schema& schema) {
  schema.labels_are_quantities = !schema.labels.empty() && quantity_name_rank(schema.labels.front());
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
  constexpr std::uint64_t enough_bytes = 8 << 20;
  ManifestSample sampled;
  std::vector<std::size_t> seen;
  const auto rows = manifest.rows();
  while (sampled.rows < most_rows) {
    std::optional<Frame> row = rows->next();
    if (!row || row->offset >= enough_bytes) break;
    // Text in an unknown encoding still shows which columns there are.
    if (!is_utf8(row->text))
      std::ranges::replace_if(
          row->text, [](char c) { return (c & 0x80) != 0; }, '?');
    Sample sample;
    manifest.start_sample(std::move(*row), sample);
    manifest.parse(sample);
    if (sample.broken) continue;
    ++sampled.rows;
    note_value(sample.row, "", seen, sampled);
  }
  return sampled;
}

ManifestSample sample_rows(const std::vector<Value>& rows) {
  ManifestSample sampled;
  std::vector<std::size_t> seen;
  for (const Value& row : rows) {
    ++sampled.rows;
    note_value(row, "", seen, sampled);
  }
  return sampled;
}

Schema find_schema_without_paths(const ManifestSample& sample, const Settings& settings) {
  const ManifestSample combined = combine({sample});
  Schema schema;
  find_boxes(combined, schema);
  find_targets(combined, settings, schema);
  describe_labels(combined, schema);
  return schema;
}

const ColumnSample* find_path_column(const ManifestSample& sample, const Settings& settings) {
  if (!settings.path_columns.empty()) return sample.find(settings.path_columns.front());
  if (const auto* exact = sample.find("file_name")) return exact;
  const auto first = [&](auto fits) {
    const auto found = std::ranges::find_if(sample.columns, fits);
    return found == sample.columns.end() ? nullptr : &*found;
  };
  const auto is_picture = [](const ColumnSample& c) { return holds_images(c) && !is_mask_name(c.name); };
  const auto* column = first([](const ColumnSample& c) { return is_file_name_key(c.key()) && !is_mask_name(c.name); });
  if (column == nullptr) column = best_column(sample, path_name_rank, is_picture);
  if (column == nullptr) column = first(is_picture);
  if (column == nullptr) column = first([](const ColumnSample& c) { return is_file_name_key(c.key()); });
  return column != nullptr ? column
                           : best_column(sample, path_name_rank, [](const ColumnSample& c) { return c.values > 0; });
}

Schema find_schema(const std::vector<ManifestSample>& samples, const Settings& settings, const FileTree& tree,
                   const Manifest& first) {
  const ManifestSample sample = combine(samples);
  Schema schema;
  find_boxes(sample, schema);
  find_targets(sample, settings, schema);

  for (const std::string& name : named_columns(sample, settings.path_columns, "path-column"))
    schema.paths.push_back({name});
  if (schema.paths.empty()) {
    const ColumnSample* picture = find_path_column(sample, settings);
    schema.paths.push_back({picture != nullptr ? picture->name : "file_name"});
    for (const ColumnSample& column : sample.columns) {
      if (&column == picture) continue;
      const auto is_beside_pictures = [&] {
        const auto frame = find_frame(tree, first.frame.base, column.texts);
        return frame && frame->base == first.frame.base && frame->suffix.empty();
      };
      // Hugging Face opens only file_name columns. Treat any other column as paths only if its files exist.
      const bool own_names = picture != nullptr && is_file_name_key(picture->key()) && first.is_metadata;
      const bool opened = (own_names && is_file_name_key(column.key())) || first.column_frames.contains(column.name);
      if (opened || ((!own_names || is_mask_name(column.name)) && holds_images(column) && is_beside_pictures())) {
        schema.paths.push_back({.name = column.name, .required = column.rows > 0});
      }
    }
  }
  // In a dataset with prompts, a mask marks a region for inpainting and does not hold classes.
  const bool has_class_masks = schema.texts.empty() || settings.task == Task::segmentation;
  for (std::size_t i = 1; i < schema.paths.size(); ++i)
    schema.paths[i].is_mask = has_class_masks && is_mask_name(schema.paths[i].name);
  infer_labels(sample, settings, schema);
  describe_labels(sample, schema);
  return schema;
}

}  // namespace datavet
