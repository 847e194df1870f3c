#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "base/parse/value.hpp"
#include "model/rule.hpp"

namespace datavet::diff {

/// The members of a line of samples.jsonl, each as the JSON that the line has. One that it lacks is empty.
struct Line {
  std::string_view id, split, path, content, embedded, key;
  std::string_view label, other_labels, text, boxes, box_labels, mask_content, details;
  std::string_view rules, width, height;

  /// Stops after `rules`, unless the size of the image is wanted.
  static Line of(std::string_view json, bool with_size = false);
};

/// The value of a member of a Line, which is absent if that is empty.
Value value_of(std::string_view member);

/// The samples.jsonl of one version of a dataset. Memory holds 40 bytes for each sample.
class Table {
 public:
  /// What a sample is matched by. The three hashes are 0 for what it does not have.
  struct Entry {
    std::uint64_t name = 0;
    std::uint64_t content = 0;
    std::uint64_t targets = 0;
    std::uint64_t offset = 0;
    std::uint32_t rules = 0;  ///< In `rule_lists`.
    std::uint16_t split = 0;  ///< In `splits`.
    /// What its name is made of. A row of a Parquet file has none.
    enum class Naming : std::uint8_t { none, path, key } naming = Naming::none;
  };

  struct Split {
    std::string name;
    std::uint64_t samples = 0;
    std::map<std::string, std::uint64_t> classes;  ///< How many samples or objects each has.
  };

  /// Throws an Error if the summary is of another version of datavet, or does not go with the file. `name` is what
  /// such a message calls the results.
  Table(std::unique_ptr<InputFile> file, const std::string& summary_json, const std::string& name);

  /// The text of a sample's line.
  [[nodiscard]] std::string line(std::size_t sample) const;
  /// The name of the class at this place in the list of classes. If there is none, it is the number itself.
  [[nodiscard]] std::string class_at(std::int64_t index) const;
  [[nodiscard]] Severity severity(const std::string& rule) const;
  [[nodiscard]] const std::vector<std::string>& rules_of(std::size_t sample) const {
    return rule_lists[entries[sample].rules];
  }

  std::string root;
  std::string layout;
  bool labels_are_classes = false;
  std::map<std::string, std::int64_t> class_indices;  ///< Empty if the classes have no declared names.
  std::vector<std::string> class_list;                ///< Those names, in the order of their indices.
  std::map<std::string, std::uint64_t> findings_of_dataset;

  std::vector<Entry> entries;
  std::vector<Split> splits;
  std::vector<std::vector<std::string>> rule_lists;
  std::uint64_t boxes = 0;

 private:
  class Reader;

  void read_description(const Value& summary, const std::string& name);

  std::unique_ptr<InputFile> file_;
  std::map<std::string, Severity> severities_;
};

}  // namespace datavet::diff
