#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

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

  /// By Role: whether its content is a list of typed blocks.
  std::array<bool, 5> has_blocks{};
  bool has_image_urls = false;  ///< As in OpenAI's form, where any content may also be a string.
  bool has_objects = false;     ///< ms-swift's column of boxes.
  /// Whether the columns of images hold lists; nothing if the first rows have no image.
  std::optional<bool> images_are_lists;
  bool has_images = false;  ///< In any form, in the first rows.
  bool has_tags = false;    ///< Some of the first rows have the placeholder <image>.
  bool has_answers = true;

  [[nodiscard]] const std::string& name_of(Role role) const { return names.at(static_cast<std::size_t>(role)); }
  [[nodiscard]] bool has_blocks_for(Role role) const { return has_blocks.at(static_cast<std::size_t>(role)); }
  [[nodiscard]] bool is_typed() const { return has_blocks_for(Role::user); }
};

}  // namespace datavet::chat
