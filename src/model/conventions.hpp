#pragma once

#include "model/colour_map.hpp"
#include "model/sample.hpp"

namespace datavet {

/// One turn of a conversation, as a person reads it.
struct Utterance {
  std::string role;
  std::string text;
};

/// What the rules may ask a layout about its format and its loader. A layout overrides the answers that differ.
class Conventions {
 public:
  virtual ~Conventions() = default;

  /// The colours of the classes in masks. It is empty if none are known.
  [[nodiscard]] virtual const ColourMap& colour_map() const {
    static const ColourMap none;
    return none;
  }
  /// Whether the samples have a place for captions or prompts.
  [[nodiscard]] virtual bool has_texts() const { return false; }
  /// Whether the samples are conversations. They have any number of images, and several may be about the same image.
  [[nodiscard]] virtual bool has_conversations() const { return false; }
  [[nodiscard]] virtual std::vector<Utterance> conversation_of(const Sample& /*sample*/) const { return {}; }
  /// Whether the label column's name, such as "score", says that it holds a quantity.
  [[nodiscard]] virtual bool labels_are_quantities() const { return false; }
  /// Whether the loss can skip a label.
  [[nodiscard]] virtual bool has_ignore_index() const { return true; }
  /// Whether the index of a class is its place among the folders of a split.
  [[nodiscard]] virtual bool folders_number_classes() const { return false; }
  /// Whether several annotation files may describe one image, each for its own task.
  [[nodiscard]] virtual bool files_share_images() const { return false; }

  /// Whether the columns have types that a repair cannot change, as in Parquet.
  [[nodiscard]] virtual bool has_fixed_types() const { return false; }
  /// Whether a fix can replace an image that lies inside the sample's source.
  [[nodiscard]] virtual bool can_replace_member(const ImageFile& /*image*/, const Sample& /*sample*/) const {
    return false;
  }
  /// Samples with different numbers are never loaded together, so they are not duplicates of each other.
  [[nodiscard]] virtual std::uint64_t collection_of(const Sample& /*sample*/) const { return 0; }

  /// Whether one loader reads all the splits, and needs the same columns in each.
  [[nodiscard]] virtual bool splits_share_columns() const { return false; }
  /// Whether a sample that has been read lies past the rows from which the loader takes the types of the columns.
  [[nodiscard]] virtual bool is_past_first_block(const Sample& /*sample*/) const { return false; }
};

}  // namespace datavet
