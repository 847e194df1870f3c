#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "loader/chat_dialect.hpp"
#include "parse/value.hpp"
#include "settings/settings.hpp"

namespace datavet::chat {

inline constexpr std::string_view image_tag = "<image>";

/// The role that any trainer knows by this name.
std::optional<Role> usual_role(std::string_view name);

/// Whether the flags leave the columns to be read as conversations. A flag about labels or captions does not.
bool may_be_chat(const Settings& settings);

/// The dialect of a file's first rows; nothing if they are not conversations.
std::optional<Dialect> find_dialect(const std::vector<Value>& rows, const Settings& settings);

/// Fills in what the rows show of a dialect whose columns and keys are known.
void survey_rows(const std::vector<Value>& rows, Dialect& dialect);

}  // namespace datavet::chat
