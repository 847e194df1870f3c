#pragma once

#include <string>
#include <string_view>
#include <vector>

// Advice that names a flag or a repair, and the cases that follow it.
namespace datavet::test {

/// What a text tells the user to run: datavet's own flags such as "--task", repairs such as "clip-boxes", and "fix" for
/// a `datavet fix` without one.
std::vector<std::string> remedies_in(std::string_view text);

/// The same for an entry under a case's `advice`.
std::vector<std::string> remedies_followed_by(std::string_view entry);

/// The remedies in a rule's cure or hint that no case follows for that rule.
std::vector<std::string> untried_remedies(std::string_view rule, std::string_view text);

}  // namespace datavet::test
