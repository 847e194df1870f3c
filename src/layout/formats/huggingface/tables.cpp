#include "layout/formats/huggingface/tables.hpp"

#include <algorithm>

#include "base/path.hpp"
#include "base/text.hpp"
#include "base/wire.hpp"
#include "layout/class_list.hpp"
#include "layout/coverage.hpp"
#include "layout/engine/paired.hpp"
#include "layout/formats/chat/dialect.hpp"
#include "layout/formats/chat/turns.hpp"
#include "layout/formats/huggingface/shard.hpp"
#include "layout/rows/columns.hpp"
#include "layout/rows/table_rows.hpp"
#include "model/settings/profile.hpp"
#include "model/splits.hpp"

namespace datavet {
namespace table {
namespace {

const Rule no_image_feature{{
    .id = "no-image-feature",
    .topic = Topic::hugging_face,
    .severity = Severity::warning,
    .finds = "A column of images that neither the schema's metadata nor the card declares as an Image feature.",
    .effect = "Hugging Face returns the raw bytes or text, not an image.",
    .cure = "Call cast_column(name, Image()) after loading, or decode the values in your own code.",
}};

const Rule other_configuration{{
    .id = "other-configuration",
    .topic = Topic::hugging_face,
    .severity = Severity::note,
    .finds = "A configuration of a Hub repository whose features differ from those of the first.",
    .effect = "Its images, texts and boxes were checked, and its labels against their ClassLabel. The spread of its "
              "labels was not surveyed.",
    .cure = "Give the configuration's own folder as the path to check that too.",
}};

/// The shard from which the loader takes the features of a configuration: the first of its first split.
const Shard* first_shard(const std::vector<Shard>& shards, const std::string& config) {
  const auto order = [](const Shard& shard) {
    const std::string split = split_by_folder_or_name(shard.split);
    return std::pair(split != "train", split == "test");
  };
  const Shard* first = nullptr;
  for (const Shard& shard : shards) {
    if (shard.config == config && shard.description && (first == nullptr || order(shard) < order(*first)))
      first = &shard;
  }
  return first;
}

/// The roles of each configuration that has a file that can be opened. The main one is the first that has images.
std::vector<Roles> find_all_roles(const FileTree& tree, const hub::Repository& repository,
                                  const std::vector<Shard>& shards, const Settings& settings) {
  std::vector<std::string> configs;
  configs.reserve(repository.splits.size() + shards.size());
  for (const hub::Split& split : repository.splits) configs.push_back(split.config);
  for (const Shard& shard : shards) configs.push_back(shard.config);
  std::vector<Roles> all;
  std::optional<std::size_t> main;
  std::set<std::string> seen;
  std::map<std::string, Value> declared_by_config = hub::declared_features(tree, repository);
  for (const std::string& config : configs) {
    const Shard* first = seen.insert(config).second ? first_shard(shards, config) : nullptr;
    if (first == nullptr || !first->description) continue;
    const Description& description = *first->description;
    const Value& declared = declared_by_config[config];
    Features features = declared.is_missing() ? features_in_metadata(description.features) : features_in(declared);
    const bool is_main = !main || (all[*main].columns == description.columns && all[*main].features == features);
    Roles& roles = all.emplace_back(
        find_roles(description, std::move(features), first_rows(tree, first->path), settings, is_main));
    roles.config = config;
    const char* card = repository.is_saved_to_disk ? "dataset_info.json" : "README.md";
    roles.origin = declared.is_missing() ? first->path : card;
    roles.is_declared = !declared.is_missing();
    if (!main && !roles.images.columns.empty()) main = all.size() - 1;
  }
  if (main) std::rotate(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(*main), all.end());
  return all;
}

/// What the footers and the first rows of the tables show.
struct Tables {
  hub::Repository repository;
  Findings of_repository;
  std::vector<Shard> shards;
  std::vector<Roles> roles;
};

Tables survey_tables(const FileTree& tree, const Location& location) {
  Tables found;
  if (location.is_file) {
    const std::string_view name = name_of(location.path);
    found.repository.shards = {{.path = std::string(name), .split = split_by_folder_or_name(name)}};
  } else {
    std::vector<std::string> paths;
    for (const FileTree::Entry& file : tree.files()) {
      if (is_table_name(file.path) && !is_hidden(file.path)) paths.emplace_back(file.path);
    }
    if (paths.empty() && tree.file("state.json") == nullptr) return found;
    found.repository = hub::find_repository(tree, paths, found.of_repository);
    // If the loader finds none of the tables, they still say whether this is a dataset of tables at all.
    if (found.repository.shards.empty()) {
      for (const std::string& path : paths) found.repository.shards.push_back({.path = path});
    }
  }
  found.shards = describe_shards(tree, found.repository.shards);
  found.roles = find_all_roles(tree, found.repository, found.shards, location.settings);
  return found;
}

ClassHints class_hints_in(const Roles& roles) {
  const auto feature = roles.features.find(roles.class_column);
  if (feature == roles.features.end() || feature->second.names.empty()) return class_hints_of(roles.schema);
  return {.own = {std::ssize(feature->second.names), feature->second.names, roles.origin}};
}

Tables& tables_at(Location& location, const FileTree& tree) {
  return location.once<Tables>("tables", [&] { return survey_tables(tree, location); });
}

class TableLayout : public ContainerLayout {
 public:
  TableLayout(Reading reading, Location& location)
      : ContainerLayout(std::move(reading), location.settings), settings_(location.settings) {
    Tables& found = tables_at(location, *tree);
    repository_ = std::move(found.repository);
    findings = std::move(found.of_repository);
    shards_ = std::move(found.shards);
    roles_ = std::move(found.roles);
    if (roles_.empty()) roles_.emplace_back();
    settle_dialects();
    list_accounted_files();

    // A configuration without images, such as a table of class names, has no samples.
    std::erase_if(shards_, [&](const Shard& shard) {
      const bool is_idle = shard.description && roles_of(shard).images.columns.empty();
      if (is_idle) report_unread_part(findings, shard.path, "the rows were not read, because they hold no images");
      return is_idle;
    });
    containers.clear();
    for (const Shard& shard : shards_) containers.push_back(shard.path);
    check_shards();
    if (!main().images.columns.empty()) check_columns();
    describe();
    limit_open_parts();
  }

  [[nodiscard]] std::unique_ptr<Part> part_with(const Locator& locator) const override {
    return group_with(reader_of(locator.part), locator.position);
  }

  void complete(Sample& sample) const override {
    const Roles& roles = roles_of(shards_[sample.origin.part]);
    sample.origin.collection = static_cast<std::uint32_t>(&roles - roles_.data());
    finish_sample(roles, settings_, sample);
    // The survey of the columns must not mix them with those of the same name in another configuration.
    if (!roles.is_main && !sample.broken) {
      sample.row.key = roles.config;
      sample.row = {.kind = Value::Kind::object, .items = {sample.row}};
    }
  }

  [[nodiscard]] std::unique_ptr<Sink> writer(const WriteRequest& request) const override {
    return make_writer(*this, repository_, shards_, request);
  }

 private:
  [[nodiscard]] Parts parts_of(std::uint32_t container) const override {
    return has_main_image(shards_[container]) ? parts_of_shard(reader_of(container)) : Parts();
  }

  [[nodiscard]] std::string reading_of(std::uint32_t container) const override {
    const Roles& roles = roles_of(shards_[container]);
    return wire::encode_all(shards_[container].split, &roles - roles_.data(), bytes_of(roles),
                            settings_.ignore_index_declared, settings_.ignore_index.has_value(),
                            settings_.ignore_index.value_or(0));
  }

  [[nodiscard]] const Roles& main() const { return roles_.front(); }

  [[nodiscard]] const Roles& roles_of(const Shard& shard) const {
    const auto found = std::ranges::find(roles_, shard.config, &Roles::config);
    return found == roles_.end() ? main() : *found;
  }

  [[nodiscard]] ShardReading reader_of(std::size_t i) const {
    return {*tree, shards_[i], roles_of(shards_[i]), static_cast<std::uint32_t>(i)};
  }

  void settle_dialects() {
    for (Roles& roles : roles_) {
      const Shard* first = first_shard(shards_, roles.config);
      if (!roles.dialect || first == nullptr) continue;
      chat::settle_dialect(dataset.profile, !settings_.rules.empty(), first->path, first->split, *roles.dialect,
                           findings);
    }
  }

  /// A shard that lacks the column has a finding for its schema, and its rows are not blamed for that.
  [[nodiscard]] bool has_main_image(const Shard& shard) const {
    if (!shard.description) return false;
    const std::string& image = roles_of(shard).images.columns.front().name;
    return std::ranges::any_of(shard.description->columns, [&](const Column& column) {
      return column.name == image || column.name == image + ".bytes";
    });
  }

  /// The files that the loader's model has read or reported, and the parts of the hub's cache behind a snapshot.
  void list_accounted_files() {
    const std::set<std::string_view> left_out(repository_.left_out.begin(), repository_.left_out.end());
    for (const FileTree::Entry& file : tree->files()) {
      const bool is_state =
          repository_.is_saved_to_disk && is_one_of(name_of(file.path), {"state.json", "dataset_dict.json"});
      if (is_state || left_out.contains(file.path) || !path_within(repository_.folder, file.path))
        dataset.accounted_for.emplace(file.path);
    }
  }

  void check_shards() {
    // Only the card's counts make the loader fail, and an Arrow file must be read to be counted.
    const bool has_card = !repository_.is_saved_to_disk && !repository_.splits.empty() &&
                          tree->file(join_path(repository_.folder, "README.md")) != nullptr;
    hub::RowCounts counts;
    for (const Shard& shard : shards_) {
      if (!shard.description) {
        report_damage(findings, shard.path, shard.damage);
        continue;
      }
      check_groups(shard, findings);
      compare_schemas(shard, roles_of(shard), findings);
      if (!has_main_image(shard))
        report_unread_part(findings, shard.path, "the rows were not read, because they lack the column of images");
      const auto rows = shard.description->rows || !has_card ? shard.description->rows : count_rows(*tree, shard.path);
      if (rows) counts[shard.path] = *rows;
    }
    check_empty_shards(repository_, shards_, settings_.repairs.fill_empty_shards, findings);
    hub::check_counts(*tree, repository_, counts, findings);
  }

  void check_columns() {
    for (const Roles& roles : roles_) {
      const Shard* first = first_shard(shards_, roles.config);
      if (first == nullptr) continue;
      for (const ImageColumn& column : roles.images.columns) {
        const auto feature = roles.features.find(column.name);
        if (feature != roles.features.end() && feature->second.type == "Image") continue;
        report(findings, no_image_feature, "{} is not an Image feature", quote(column.name))
            .at(first->path)
            .in(column.name);
      }
      for (const std::string& column : roles.images.other_bytes)
        report_unread_part(findings, first->path, "the bytes in {} were not read", quote(column));
      if (!roles.is_main)
        report(findings, other_configuration, "the configuration {} has other features", quote(roles.config));
    }
    if (dataset.has_conversations) return;
    const Shard* first = first_shard(shards_, main().config);
    report_annotation_columns(*this, first->path, main().sampled, main().schema, settings_, findings);
    if (!has_classes(main().schema) && main().own_labels.empty())
      check_absent_labels(*tree, first->path, main().sampled, main().schema, settings_, findings);
  }

  void number_rows() {
    std::map<std::string, std::optional<std::uint64_t>> rows;
    for (const Shard& shard : shards_) rows[shard.path] = shard.description ? shard.description->rows : std::nullopt;
    for (const hub::Split& split : repository_.splits) {
      std::uint64_t first = 0;
      for (const std::string& path : split.paths) {
        if (split.is_whole) dataset.first_rows.emplace(path, first);
        const std::optional<std::uint64_t> count = rows[path];
        if (!count) break;
        first += *count;
      }
    }
  }

  void describe() {
    number_rows();
    dataset.traits = {shards_.size() == 1 ? shards_.front().path : counted(shards_.size(), "shard")};
    if (roles_.size() > 1) dataset.traits.push_back(counted(roles_.size(), "configuration"));
    for (const ImageColumn& column : main().images.columns)
      dataset.traits.push_back(
          fmt::format("{} are in the column {}", column.is_mask ? "masks" : "images", quote(column.name)));
    describe_targets(main().schema, dataset.traits);
    if (std::optional<chat::Dialect> dialect = main().dialect) {
      dialect->images.clear();
      chat::describe(*dialect, settings_.max_tokens, dataset.traits);
    }
    for (const std::string& column : main().own_labels)
      dataset.traits.push_back("labels are in the column " + quote(column));
  }

  /// Some writers make one page of a whole row group, and an open part then holds it two or three times over.
  void limit_open_parts() {
    constexpr std::uint64_t most_bytes = 128 << 20;
    constexpr unsigned jobs_fed_by_one_part = 8;
    std::uint64_t largest = 1;
    for (const Shard& shard : shards_) {
      if (!shard.description || !shard.description->rows) continue;
      for (const Group& group : shard.description->groups) largest = std::max(largest, group.bytes);
    }
    most_open_parts =
        std::max({static_cast<unsigned>(most_bytes / largest), settings_.jobs / jobs_fed_by_one_part, 1U});
  }

  Settings settings_;
  hub::Repository repository_;
  std::vector<Shard> shards_;
  std::vector<Roles> roles_;  ///< Never empty. Those of the main configuration come first.
};

}  // namespace
}  // namespace table

std::optional<Reading> detect_tables(Location& location) {
  if (location.is_file && !table::is_table_name(location.path)) return std::nullopt;
  const std::string& asked_for = location.settings.layout;
  const auto tree = location.tree(location.folder);
  const table::Tables& found = table::tables_at(location, *tree);
  if (found.shards.empty() && !found.repository.is_saved_to_disk) return std::nullopt;
  const table::Roles main = found.roles.empty() ? table::Roles() : found.roles.front();
  // If no table can be opened, a few images beside them, such as the figures of a card, do not make another dataset.
  constexpr std::size_t few_images = 3;
  const bool is_dataset = found.roles.empty() ? location.is_file || visible_images(*tree).size() < few_images
                                              : !main.images.columns.empty();
  if (!is_dataset || (asked_for == "chat" && !main.dialect)) return std::nullopt;

  Reading reading{.tree = tree,
                  .dataset = {.layout = main.dialect && asked_for != "parquet" ? "chat" : "parquet",
                              .has_masks = std::ranges::any_of(main.schema.paths, &PathColumn::is_mask),
                              .has_texts = !main.schema.texts.empty() || main.dialect,
                              .has_conversations = main.dialect.has_value(),
                              .labels_are_quantities = main.schema.labels_are_quantities,
                              .has_fixed_types = true,
                              .records_name_images = true},
                  .labels = LabelForm::tables,
                  .usual_profile = main.dialect ? chat::usual_profile(*main.dialect) : "huggingface",
                  .class_hints = table::class_hints_in(main),
                  .schema = main.schema};
  for (const table::Shard& shard : found.shards)
    reading.indexes.push_back({shard.path, IndexEntry::Notation::table, shard.split});
  return reading;
}

std::unique_ptr<Layout> open_tables(Reading reading, Location& location) {
  return std::make_unique<table::TableLayout>(std::move(reading), location);
}

}  // namespace datavet
