#pragma once

#include <optional>
#include <string>
#include <string_view>

// The usual names of columns. A lower rank is a better match, and a name that does not match has no rank.
namespace datavet {

/// `file_name`, `x_file_name` or their plurals, each of which Hugging Face opens as an image.
bool is_file_name_key(std::string_view key);

/// The column that Hugging Face puts such a key's image in: "image" for `file_name`, "mask" for `mask_file_name`.
std::string_view image_column_of(std::string_view key);

/// The name in lower case, without word separators.
std::string plain_name(std::string_view name);

using Rank = std::optional<std::size_t>;

Rank path_name_rank(std::string_view name);
Rank label_name_rank(std::string_view name);
/// Names of regression targets.
Rank quantity_name_rank(std::string_view name);
Rank text_name_rank(std::string_view name);
Rank box_name_rank(std::string_view name);
/// Names of the class of an object.
Rank category_name_rank(std::string_view name);

bool is_mask_name(std::string_view name);
/// Names that suggest labels when no column has a usual label name, such as "diagnosis" or "leaf_class".
bool suggests_labels(std::string_view name);
/// Names of columns that describe a file and are not trained on: "width", "split", "license".
bool is_bookkeeping_name(std::string_view name);
/// Names of annotation types that datavet reads in COCO and YOLO, but not in a manifest.
bool is_annotation_name(std::string_view name);

}  // namespace datavet
