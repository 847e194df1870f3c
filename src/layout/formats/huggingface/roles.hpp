#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/parse/value.hpp"
#include "layout/formats/chat/dialect.hpp"
#include "layout/listing/file_tree.hpp"
#include "layout/rows/columns.hpp"
#include "model/sample.hpp"
#include "model/settings/settings.hpp"
#include "source/table/table.hpp"

namespace datavet::table {

/// What Hugging Face is told about a column.
struct Feature {
  std::string type;                ///< "Image", "ClassLabel", "Value", ...
  std::vector<std::string> names;  ///< The classes of a ClassLabel.
  std::string dtype;               ///< Of a Value.
  int lists = 0;                   ///< How many lists it lies in.

  bool operator==(const Feature&) const = default;
};

/// By the name of the column, as `Column` spells it.
using Features = std::map<std::string, Feature, std::less<>>;

/// `declared` has a member for each top-level column.
Features features_in(const Value& declared);

/// The features in the `huggingface` metadata of a schema.
Features features_in_metadata(std::string_view json);

// The columns of a table that hold images: Hugging Face's struct of bytes and path, plain bytes, or base64 text.

struct ImageColumn {
  std::string name;
  bool is_mask = false;
  bool is_required = true;
  bool is_text = false;          ///< It holds base64.
  bool can_be_replaced = false;  ///< A fix can put other bytes in it.
};

struct ImageColumns {
  std::vector<ImageColumn> columns;      ///< That of the main image comes first.
  std::vector<std::string> other_bytes;  ///< Binary columns that hold something else, such as audio.
};

/// Decides by the features, or else by the first rows. Throws an Error if --path-column names no such column.
ImageColumns find_image_columns(const std::vector<Column>& columns, const Features& features,
                                const std::vector<Row>& rows, const Settings& settings);

/// Adds the images of a parsed row to its sample. An embedded one has the path FILE/ROW/COLUMN, and takes its bytes out
/// of `blobs`. `copy_root` is as in `Repairs`.
void add_images(const ImageColumn& column, const FileTree& tree, const std::string& copy_root,
                std::vector<std::string>& blobs, Sample& sample);

/// The value in the sample's row that stands for the bytes of an embedded image; null if it is written as text.
const Value* blob_of_image(const ImageFile& image, const Sample& sample);

/// The role of each column, for the files of one configuration.
struct Roles {
  std::string config;
  std::string origin;        ///< The file that the features came from.
  bool is_declared = false;  ///< The features came from the card, and so name all the columns that may exist.
  bool is_main = true;  ///< The rules survey the labels of the main configuration, and of those with the same features.
  std::vector<Column> columns;
  Features features;
  ImageColumns images;
  Schema schema;
  ManifestSample sampled;
  /// The ClassLabel column whose classes are those of the dataset; empty if there is none.
  std::string class_column;
  /// The other ClassLabel columns that are labels. Each is checked against its own classes.
  std::vector<std::string> own_labels;
  /// Is set if the rows are conversations, which then have no other targets.
  std::optional<chat::Dialect> dialect;
  std::string copy_root;  ///< As in `Repairs`.
};

Roles find_roles(const Description& description, Features features, const std::vector<Row>& rows,
                 const Settings& settings, bool is_main);

/// All of the roles that `start_sample` and `finish_sample` use, as a part of `reading_of`.
std::string bytes_of(const Roles& roles);

/// Parses a row into a sample whose source, line and split are set, and adds its images.
void start_sample(const Roles& roles, const FileTree& tree, Row& row, Sample& sample);

/// Fills in the labels, texts and boxes.
void finish_sample(const Roles& roles, const Settings& settings, Sample& sample);

}  // namespace datavet::table
