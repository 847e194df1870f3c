#include "layout/kept_encoding.hpp"

#include "layout/text_faults.hpp"
#include "util/text_writer.hpp"

namespace datavet {

Encoding kept_encoding(const Profile& profile, const Encoding& saved, bool allows_mark) {
  if (!saved.name.empty()) return profile.reports(encoding_rule) ? Encoding{} : saved;
  return profile.reports(byte_order_mark) && !allows_mark ? Encoding{} : saved;
}

void restore_encoding(const Profile& profile, const Source& source, const std::string& original,
                      const std::string& fallback, const std::string& written, bool allows_mark) {
  // Return early, to avoid reopening each of what may be a million label files.
  if (profile.reports(encoding_rule) && profile.reports(byte_order_mark) && !allows_mark) return;
  const TextReader reader(source.open(original), fallback);
  save_in_encoding(written, kept_encoding(profile, reader.encoding(), allows_mark));
}

}  // namespace datavet
