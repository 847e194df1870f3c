#pragma once

#include "layout/layout.hpp"
#include "layout/manifest/schema.hpp"

// Says what was made of a table's columns, and what was not. `path` is the table's, from the root.
namespace datavet {

/// Whether there are labels, boxes with classes, or masks.
bool has_classes(const Schema& schema);

/// Adds a sentence for each column of labels, texts or boxes.
void describe_targets(const Schema& schema, std::vector<std::string>& traits);

/// Reports columns of annotations that datavet does not read, and returns whether there are any. Throws an Error if
/// they are the main labels, unless the settings name the layout.
bool report_annotation_columns(const Layout& layout, const std::string& path, const ManifestSample& sample,
                               const Schema& schema, const Settings& settings, Findings& findings);

/// For a table in which no labels were found. Throws an Error if a flag asks for them.
void check_absent_labels(const FileTree& tree, const std::string& path, const ManifestSample& sample,
                         const Schema& schema, const Settings& settings, Findings& findings);

}  // namespace datavet
