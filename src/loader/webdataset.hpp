#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "model/finding.hpp"

// How the webdataset library makes samples of the members of a tar file, and decodes them.
namespace datavet::webdataset {

/// A member's name as it is read: the key goes up to the first dot of its last part.
struct Name {
  std::string key;
  std::string field;     ///< The rest, in lower case.
  std::string member;    ///< The whole name.
  bool is_link = false;  ///< Then it is passed over.

  /// The field as it is written, which is how Hugging Face takes it.
  [[nodiscard]] std::string_view spelling() const { return std::string_view(member).substr(key.size() + 1); }
};

/// Nothing for a name that is passed over.
std::optional<Name> read_name(std::string_view member);

/// What a field holds, going by its last extension.
enum class Content : std::uint8_t { picture, label, integer, text, json, other };

Content content_of(std::string_view field);
bool is_mask_field(std::string_view field);

/// The members of one sample, in their order.
using Names = std::vector<Name>;

/// The members that training code will ask of each sample.
struct Usual {
  std::set<std::string> fields;
  std::set<std::string> spellings;
  std::size_t keys = 0;  ///< How many different keys they were seen with.
  /// The names have dots that were not meant to end the key, so no sample has these fields.
  bool has_stray_dots = false;
};

/// What most of these samples have. Pictures of different formats count as alike.
Usual usual_members(const std::vector<Names>& samples);

/// For each field of the sample, the usual one whose place it takes: itself, or a picture of another format. Empty for
/// a field that most samples have no like of.
std::vector<std::string> places_of(const Names& sample, const std::set<std::string>& usual);

/// Reports what goes wrong when the fields in `needed`, which are among the usual ones, are selected from the sample.
void check_members(const Names& sample, const Usual& usual, const std::set<std::string>& needed, Findings& findings);

/// Reports usual fields that hold pictures of a format that is not decoded, or that may be samples of their own.
void check_usual_members(const Usual& usual, Findings& findings);

/// Whether Python's int() takes the text, as it must for a label or an integer.
bool is_python_integer(std::string_view text);

/// Reports a member that cannot be decoded. `what` follows its name.
Finding& report_bad_member(Findings& findings, std::string_view member, std::string_view what);

/// Reports a member that webdataset decodes, though it is unlike those of the other samples.
Finding& report_odd_member(Findings& findings, std::string_view member, std::string_view what);

void report_zstd(Findings& findings, std::string_view shard);

/// Reports the first shard of a split whose shards are sound, and hold no sample.
void report_no_samples(Findings& findings, std::string_view shard);

/// "'.cls' and '.jpg'".
std::string listed_fields(const std::set<std::string>& fields);

}  // namespace datavet::webdataset
