#pragma once

#include <optional>
#include <string>
#include <string_view>

// The usual names of columns. A lower rank is a surer sign; a name that is no sign has none.
namespace datavet {

/// `file_name`, `x_file_name` or their plurals, each of which Hugging Face opens as an image.
bool is_file_name_key(std::string_view key);

/// The column that Hugging Face puts such a key's image in: "image" for `file_name`, "mask" for `mask_file_name`.
std::string_view image_column_of(std::string_view key);

/// In lower case, and without what separates its words.
std::string plain_name(std::string_view name);

using Rank = std::optional<std::size_t>;

Rank path_name_rank(std::string_view name);
Rank label_name_rank(std::string_view name);
/// Names of targets that are measured, not chosen.
Rank quantity_name_rank(std::string_view name);
Rank text_name_rank(std::string_view name);
Rank box_name_rank(std::string_view name);
/// Names of the class of an object.
Rank category_name_rank(std::string_view name);

bool is_mask_name(std::string_view name);
/// Names that are no sure sign of labels, but that stand out among columns with none: "diagnosis", "leaf_class".
bool suggests_labels(std::string_view name);
/// Names of columns that describe a file and are not trained on: "width", "split", "license".
bool is_bookkeeping_name(std::string_view name);
/// Names of shapes that datavet reads in COCO and YOLO, and not in a manifest.
bool is_annotation_name(std::string_view name);

}  // namespace datavet
