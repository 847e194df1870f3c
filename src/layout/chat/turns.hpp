#pragma once

#include <optional>
#include <string>
#include <vector>

#include "loader/chat_dialect.hpp"
#include "model/conventions.hpp"
#include "model/finding.hpp"

namespace datavet::chat {

/// One turn of a row. It points into the row.
struct Turn {
  std::optional<Role> role;  ///< Nothing if it is unknown.
  std::string role_name;
  std::string field;
  std::vector<const Value*> texts;
  /// The typed blocks that are no text: images, videos and sounds.
  std::vector<const Value*> media;
  bool is_plain = false;  ///< Its content is a string, and stays one in clean/.
  bool is_malformed = false;
};

/// The turns of a row, before and after the place where its answers part.
struct Conversation {
  std::vector<Turn> shared;
  std::vector<std::vector<Turn>> endings;  ///< Never empty.

  /// The shared turns, and then those of one ending.
  [[nodiscard]] std::vector<const Turn*> with(const std::vector<Turn>& ending) const;
  [[nodiscard]] std::vector<const Turn*> all() const;
};

/// Reports each turn that is null, empty or mistyped, or whose role is not one of the dialect's.
Conversation read_turns(const Dialect& dialect, const Value& row, Findings& findings);

/// Reports turns that are out of order, and the lack of an answer.
void check_order(const Dialect& dialect, const std::vector<const Turn*>& turns, Findings& findings);

std::vector<Utterance> utterances_of(const Dialect& dialect, const Value& row);

/// Reports a string where the other rows have a list, or the reverse.
Finding& report_other_type(const Value& value, std::string_view field, Findings& findings);

}  // namespace datavet::chat
