#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "base/parse/value.hpp"

// Parquet and Arrow files. Rows come as JSON, so that the rules and repairs for manifests apply to them.
namespace datavet::table {

/// The most values that are read from one cell. A larger cell, such as an array of pixels, is given as null.
inline constexpr std::size_t max_cell_values = 100'000;

/// The rows of a group may come to this many bytes, or to `most_expansion` times what the file says that it holds.
inline constexpr std::uint64_t always_allowed_bytes = std::uint64_t{1} << 30;
inline constexpr std::uint64_t most_expansion = 32;

/// The file is at fault. `what()` completes the sentence "the file ...". A fault of the machine is an Error instead.
class [[gnu::visibility("default")]] Damage : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Range {
  std::int64_t lowest = INT64_MIN;
  std::int64_t highest = INT64_MAX;

  static Range of_integers(int bits, bool is_signed) {
    if (bits >= 64) return {is_signed ? INT64_MIN : 0, INT64_MAX};
    const std::int64_t highest = INT64_MAX >> (63 - bits);
    return is_signed ? Range{-(highest / 2) - 1, highest / 2} : Range{0, highest};
  }
};

/// A column that has no columns inside it. One inside a struct is named "a.b", even if it is in a list.
struct Column {
  enum class Type : std::uint8_t { null, boolean, integer, real, string, binary, other };

  std::string name;
  Type type = Type::null;
  int lists = 0;  ///< How many lists it lies in.
  /// For integers: what the type can hold, and what the file says that it has, if it says so.
  Range capacity;
  std::optional<Range> values;
  bool has_long_offsets = false;  ///< Its strings or bytes may come to over 2 GiB in one batch.
  bool has_words = false;         ///< It is known to have a string that is no number.

  [[nodiscard]] bool operator==(const Column& other) const {
    return name == other.name && type == other.type && lists == other.lists;
  }
};

/// Rows that can be read without the others. All the batches of an Arrow file are one group.
struct Group {
  std::uint64_t first_row = 0;
  std::uint64_t bytes = 0;  ///< Without compression, where the file says so.
};

struct Description {
  std::vector<Column> columns;
  std::string features;  ///< The JSON under the key `huggingface` of the schema's metadata, or empty.
  std::vector<Group> groups;
  /// By name, the columns that have a type for which Hugging Face has no feature, with that type.
  std::map<std::string, std::string> foreign_types;
  /// A column in a struct or list that has over 2 GiB in one group, which pyarrow cannot give as one batch; or empty.
  std::string oversized_column;
  std::optional<std::uint64_t> rows;  ///< An Arrow file does not say how many it has, unless it has no batch.
};

struct Row {
  std::uint64_t index = 0;  ///< In the file, from 0.
  std::string json;         ///< A binary value is written as its position in `blobs`.
  std::vector<std::string> blobs;
  std::vector<std::string> skipped;  ///< The columns whose cell is past `max_cell_values`.
};

/// What becomes of a row, or of a value inside it. All that no change names is copied, and never converted.
struct Change {
  enum class Kind : std::uint8_t {
    inside,   ///< It is a row, a struct or a list, and `inside` has the changes to its parts.
    removal,  ///< It is a row or an item of a list, and is left out.
    value,    ///< `text` is the new string, or the new number in digits.
    file,     ///< `text` is the path of a file with the new bytes.
  };

  Kind kind = Kind::inside;
  std::size_t position = 0;  ///< Among the columns, members or items that it is one of.
  std::string text;
  std::vector<Change> inside;  ///< By position.

  /// The change to the part at this position, or null.
  [[nodiscard]] const Change* at(std::size_t part) const {
    const auto found = std::ranges::lower_bound(inside, part, {}, &Change::position);
    return found != inside.end() && found->position == part ? &*found : nullptr;
  }
};
/// By the index of the row.
using Changes = std::map<std::uint64_t, Change>;

/// Covers the bytes of the files that the changes name.
std::uint64_t hash_of(const Changes& changes);

/// An open file, for one thread at a time. Its functions throw Damage.
class Table {
 public:
  virtual ~Table() = default;

  /// Goes to the start of a group.
  virtual void start(std::size_t group) = 0;
  /// Returns false after the last row of the group.
  virtual bool next(Row& row) = 0;
  /// Writes a new file with the same format, schema, metadata, compression and groups.
  virtual void rewrite(const std::string& path, const Changes& changes) = 0;

  Description description;
};

/// Whether the name ends in .parquet, .parq, .pq, .arrow or .feather.
bool is_table_name(std::string_view path);

/// Loads Apache Arrow on first use. The file's name says which format it has.
std::unique_ptr<Table> open_table(std::unique_ptr<InputFile> file);

/// The entry point of the module.
extern "C" [[gnu::visibility("default")]] void datavet_open_table(std::unique_ptr<InputFile>& file, bool is_parquet,
                                                                  std::unique_ptr<Table>& opened);

}  // namespace datavet::table
