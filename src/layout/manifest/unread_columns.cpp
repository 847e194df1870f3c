#include "layout/manifest/unread_columns.hpp"

#include <algorithm>
#include "layout/coverage/refusals.hpp"
#include "layout/coverage/unread.hpp"
#include "layout/manifest/label_columns.hpp"
#include "util/fail.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace datavet {
namespace {

const Rule unknown_label_column{{
    .id = "label-column-unknown",
    .topic = Topic::manifests,
    .severity = Severity::warning,
    .finds = "A manifest with columns that could hold labels, where datavet cannot tell which one is the label column.",
    .effect = "No labels were checked.",
    .cure = "Name the column with --label-column, or pass --label-column none if there are no labels.",
}};

}  // namespace

bool has_classes(const Schema& schema) {
  return !schema.labels.empty() || !schema.one_hot.empty() || !schema.category.empty() ||
         std::ranges::any_of(schema.paths, &PathColumn::is_mask);
}

void describe_targets(const Schema& schema, std::vector<std::string>& traits) {
  const auto add = [&](std::string_view role, const std::string& column) {
    traits.push_back(fmt::format("{} are in the column {}", role, quote(column)));
  };
  for (const std::string& column : schema.labels) add("labels", column);
  if (!schema.one_hot.empty())
    traits.push_back("one label column for each class: " + listed(quote_each(schema.one_hot), 3));
  for (const std::string& column : schema.texts) add("texts", column);
  if (!schema.box.empty()) add("boxes", schema.objects.empty() ? schema.box : schema.objects);
}

bool report_annotation_columns(const Layout& layout, const std::string& path, const ManifestSample& sample,
                               const Schema& schema, const Settings& settings, Findings& findings) {
  const UnreadColumns unread = find_unread_columns(sample, schema);
  if (unread.what.empty()) return false;
  if (unread.are_essential && settings.layout.empty()) {
    fail(
        "{} has {}, which datavet cannot read yet. Convert them to YOLO or COCO, or pass --layout {} to check the "
        "rest without them",
        display_path(layout.tree->absolute(path)), unread.what, layout.dataset.layout);
  }
  report_unread_part(path, fmt::format("{} were not read", unread.what), findings);
  return true;
}

void check_absent_labels(const FileTree& tree, const std::string& path, const ManifestSample& sample,
                         const Schema& schema, const Settings& settings, Findings& findings) {
  const bool has_no_labels_on_purpose = !settings.label_columns.empty();
  const bool task_is_served = !schema.box.empty() && !settings.num_classes && settings.classes.empty();
  // If no row of the manifest can be read, the findings about its rows are more useful.
  if (has_no_labels_on_purpose || task_is_served || sample.columns.empty()) return;
  if (const std::string_view flag = label_flag(settings); !flag.empty()) {
    std::vector<std::string> columns;
    columns.reserve(sample.columns.size());
    for (const ColumnSample& column : sample.columns) columns.push_back(column.name);
    fail(
        "{} has no labels to apply to: datavet cannot tell which column of {} holds the labels. The columns are {}. "
        "Name the column with --label-column",
        flag, display_path(tree.absolute(path)), listed(quote_each(columns), 12));
  }
  if (schema.possible_labels.empty()) return;
  report(findings, unknown_label_column, "no column was recognised as the label column, but {} could hold labels",
         listed(quote_each(schema.possible_labels)))
      .at(path);
}

}  // namespace datavet
