#pragma once

#include <string>

#include "loader/chat_dialect.hpp"
#include "loader/holdings.hpp"
#include "model/dataset.hpp"
#include "model/finding.hpp"

namespace datavet::chat {

extern const Rule wrong_form;

/// The profile of the trainers that take this form.
std::string usual_profile(const Dialect& dialect);

/// Narrows the dialect to what the profile's trainer understands, and reports a form that it cannot read at all.
void fit_to_trainer(const Profile& profile, const std::string& file, Dialect& dialect, Findings& findings);

/// Reports a dataset that has no conversations.
void compare(const FileTree& tree, const Holdings& held, Findings& findings);

}  // namespace datavet::chat
