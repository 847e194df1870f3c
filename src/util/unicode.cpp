#include <utf8proc.h>

#include <cstdlib>
#include <memory>

#include "util/text.hpp"

// The part of text.hpp that needs Unicode's tables. The rest builds with no library but fmt.
namespace datavet {
namespace {

std::string map_unicode(std::string_view text, int options) {
  utf8proc_uint8_t* mapped = nullptr;
  const auto size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), static_cast<utf8proc_ssize_t>(text.size()),
                   &mapped, static_cast<utf8proc_option_t>(options | UTF8PROC_STABLE | UTF8PROC_COMPOSE));
  const std::unique_ptr<void, void (*)(void*)> owner(mapped, std::free);
  return size < 0 ? std::string(text) : std::string(reinterpret_cast<char*>(mapped), size);
}

}  // namespace

std::string fold(std::string_view text) {
  return is_ascii(text) ? to_lower(text) : map_unicode(text, UTF8PROC_CASEFOLD);
}

std::string to_nfc(std::string_view text) { return map_unicode(text, 0); }

}  // namespace datavet
