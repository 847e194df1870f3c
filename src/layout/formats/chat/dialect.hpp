#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/parse/value.hpp"
#include "base/path.hpp"
#include "layout/listing/file_tree.hpp"
#include "layout/reading.hpp"
#include "model/dataset.hpp"
#include "model/finding.hpp"
#include "model/settings/settings.hpp"

namespace datavet::chat {

enum class Role : std::uint8_t { system, user, assistant, call, tool };

/// How one file writes its conversations.
struct Dialect {
  /// The column with a list of turns. It is empty in the alpaca form, and where each answer is a whole conversation.
  std::string turns;
  /// In place of `turns`, the columns whose texts together are the user's turn.
  std::vector<std::string> prompt;
  std::string history;  ///< For the alpaca form: a column of earlier pairs of a prompt and its answer.
  /// Each of these columns continues the conversation in its own way, as `chosen` and `rejected` do.
  std::vector<std::string> answers;
  std::vector<std::string> images;
  std::vector<std::string> other_media;  ///< The columns of videos and sounds.

  std::string role_key = "role";
  std::string text_key = "content";
  /// By Role. An empty name stands for any usual name of that role, unless `has_only_named_roles`.
  std::array<std::string, 5> names{"system", "user", "assistant", "", ""};
  bool has_only_named_roles = false;
  /// The trainer also understands the names of other dialects.
  bool takes_aliases = false;
  /// The calls and results of tools must alternate, as the other turns do.
  bool is_strict = false;
  /// The trainer accepts an answer as the first turn, or two turns of one role in a row.
  bool may_start_with_answer = false;
  bool joins_turns = false;
  /// The trainer whose further demands on a row apply. It is empty if the trainer was only inferred from the rows.
  std::string trainer;
  std::string system;  ///< The column with the system prompt, if an entry of dataset_info.json names one.

  /// By Role: whether its content is a list of typed blocks.
  std::array<bool, 5> has_blocks{};
  bool has_image_urls = false;      ///< As in OpenAI's form, where any content may also be a string.
  bool has_either_content = false;  ///< A content may be a string or a list, as under the feature Json.
  bool blocks_hold_images = false;  ///< They have the path or the bytes, and do not only mark a place.
  bool has_objects = false;         ///< ms-swift's column of boxes.
  /// Whether the columns of images hold lists; nothing if the first rows have no image.
  std::optional<bool> images_are_lists;
  bool has_images = false;  ///< In any form, in the first rows.
  bool has_tags = false;    ///< Some of the first rows have the placeholder <image>.
  bool has_answers = true;

  [[nodiscard]] const std::string& name_of(Role role) const { return names.at(static_cast<std::size_t>(role)); }
  [[nodiscard]] bool has_blocks_for(Role role) const { return has_blocks.at(static_cast<std::size_t>(role)); }
  [[nodiscard]] bool is_typed() const { return has_blocks_for(Role::user); }
};

/// Two dialects that have the same bytes read a row alike.
std::string bytes_of(const Dialect& dialect);

inline constexpr std::string_view image_tag = "<image>";

/// The role that any trainer knows by this name.
std::optional<Role> usual_role(std::string_view name);

/// Whether the flags leave the columns to be read as conversations. A flag about labels or captions does not.
bool may_be_chat(const Settings& settings);

/// The dialect of a file's first rows; nothing if they are not conversations.
std::optional<Dialect> find_dialect(const std::vector<Value>& rows, const Settings& settings);

/// Fills in what the rows show of a dialect whose columns and keys are known.
void survey_rows(const std::vector<Value>& rows, Dialect& dialect);

extern const Rule wrong_form;

/// The profile of the trainers that take this form.
std::string usual_profile(const Dialect& dialect);

/// Narrows the dialect to what the profile's trainer understands, and reports a form that it cannot read at all.
void fit_to_trainer(const Profile& profile, bool is_profile_named, const std::string& file, Dialect& dialect,
                    Findings& findings);

/// Reports a dataset that has no conversations.
void compare(const FileTree& tree, const Reading& reading, Findings& findings);

/// LLaMA-Factory's dataset_info.json, which names the columns and the roles of each file.
class DatasetInfo {
 public:
  static constexpr std::size_t most_bytes = 16 << 20;

  /// Reads the nearest such file in `folder` or above it, within the tree.
  DatasetInfo(const FileTree& tree, std::string_view folder, const std::string& encoding);

  /// The entry that names this file or its folder, or null.
  [[nodiscard]] const Value* entry_for(std::string_view file) const;

  std::string path;   ///< Empty if there is no such file.
  std::string error;  ///< Why it cannot be parsed.

 private:
  Value entries_;
};

/// The dialect that an entry declares. If the first rows do not have it, this reports why, and prefers the dialect
/// that was `found` in them. It returns nothing for a file that holds no conversations.
std::optional<Dialect> declared_dialect(const Value& entry, const std::vector<Value>& rows,
                                        const std::optional<Dialect>& found, const std::string& file,
                                        Findings& findings);

}  // namespace datavet::chat
