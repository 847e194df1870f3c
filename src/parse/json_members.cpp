#include "parse/json_members.hpp"

#include "parse/json.hpp"
#include "parse/json_marks.hpp"
#include "util/text.hpp"

namespace datavet {

bool JsonMembers::next() {
  const std::size_t quote = text_.find('"', at_);
  if (quote == std::string_view::npos) return false;
  at_ = end_of_string(text_, quote);
  key = text_.substr(quote + 1, at_ - quote - 2);
  while (at_ < text_.size() && (is_space(text_[at_]) || text_[at_] == ':')) ++at_;

  const std::size_t begin = at_;
  for (int depth = 0; at_ < text_.size(); ++at_) {
    if (depth > 0) at_ = next_quote_or_bracket(text_, at_);
    if (at_ == text_.size()) break;
    const char c = text_[at_];
    if (c == '"') at_ = end_of_string(text_, at_) - 1;
    if (c == '[' || c == '{') ++depth;
    if (c == ']' || c == '}') --depth;
    if (c == ',' || depth < 0) break;
  }
  value = span_between(begin, begin + trim(text_.substr(begin, at_ - begin)).size());
  return at_ < text_.size();
}

}  // namespace datavet
