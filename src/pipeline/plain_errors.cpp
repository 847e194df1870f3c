#include "pipeline/plain_errors.hpp"

#include "settings/profile.hpp"

namespace datavet {

PlainErrors::PlainErrors(const Conventions& conventions, Settings settings) {
  if (!conventions.splits_share_columns() || !settings.rules.empty()) return;
  settings.rules = "plain";
  plain_ = load_profile(settings, "plain");
}

void PlainErrors::add(const Findings& findings) {
  if (!plain_) return;
  for (const Finding& finding : findings) {
    if (plain_->severity(find_rule(finding.rule)) != Severity::error) continue;
    const std::lock_guard lock(mutex_);
    rules_.insert(finding.rule);
  }
}

std::optional<std::vector<std::string>> PlainErrors::rules() const {
  if (!plain_) return std::nullopt;
  return std::vector(rules_.begin(), rules_.end());
}

}  // namespace datavet
