#include "util/converter.hpp"

#include <iconv.h>

#include <cstdint>

#include "util/text.hpp"

namespace datavet {

std::string iconv_name(const std::string& name) {
  const std::string spelled = replace_all(to_lower(name), "_", "-");
  if (spelled == "latin-1") return "latin1";
  if (is_one_of(spelled, {"utf8", "utf-8-sig"})) return "utf-8";
  if (spelled == "mac-roman") return "macintosh";
  for (const std::string wide : {"16", "32"}) {
    if (!spelled.starts_with("utf-" + wide) && !spelled.starts_with("utf" + wide)) continue;
    return "UTF-" + wide + (spelled.ends_with("le") ? "LE" : spelled.ends_with("be") ? "BE" : "");
  }
  return spelled;
}

std::shared_ptr<void> open_converter(const std::string& to, const std::string& from) {
  iconv_t converter = iconv_open(iconv_name(to).c_str(), iconv_name(from).c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return nullptr;
  return {converter, iconv_close};
}

}  // namespace datavet
